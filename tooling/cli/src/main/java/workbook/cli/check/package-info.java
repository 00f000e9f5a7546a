/** Runs the tests of one exercise on a selection of source files. */
@NullMarked
package workbook.cli.check;

import org.jspecify.annotations.NullMarked;
