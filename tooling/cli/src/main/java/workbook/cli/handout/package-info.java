/** Generates student hand-outs and Gradescope autograders. */
@NullMarked
package workbook.cli.handout;

import org.jspecify.annotations.NullMarked;
