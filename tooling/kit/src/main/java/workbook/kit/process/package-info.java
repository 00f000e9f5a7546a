/** Reads the output of child processes, for demos, benchmarks and tests. Exercise code must not use this package. */
@NullMarked
package workbook.kit.process;

import org.jspecify.annotations.NullMarked;
