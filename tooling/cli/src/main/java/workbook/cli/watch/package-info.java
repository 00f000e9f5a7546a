/** The loop that checks an exercise on every save. */
@NullMarked
package workbook.cli.watch;

import org.jspecify.annotations.NullMarked;
