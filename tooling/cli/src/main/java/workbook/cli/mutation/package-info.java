/** Generates faulty variants of a reference solution. */
@NullMarked
package workbook.cli.mutation;

import org.jspecify.annotations.NullMarked;
