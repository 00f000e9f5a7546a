/** Generates starters, solutions and answer variants from reference files with markers. */
@NullMarked
package workbook.cli.source;

import org.jspecify.annotations.NullMarked;
