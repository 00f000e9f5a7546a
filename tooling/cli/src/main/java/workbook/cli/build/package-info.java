/** Compiles a selection of source files and caches the classes. */
@NullMarked
package workbook.cli.build;

import org.jspecify.annotations.NullMarked;
