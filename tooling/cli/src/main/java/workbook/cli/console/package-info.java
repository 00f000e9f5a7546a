/** Terminal output. */
@NullMarked
package workbook.cli.console;

import org.jspecify.annotations.NullMarked;
