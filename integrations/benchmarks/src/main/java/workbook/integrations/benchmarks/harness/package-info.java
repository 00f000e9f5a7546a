/** Measures two implementations alternately, in new processes, and reports their ratio. */
@NullMarked
package workbook.integrations.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
