/** Compares the workbook's processes with Spark's, started from the command line. */
@NullMarked
package workbook.integrations.benchmarks.processes;

import org.jspecify.annotations.NullMarked;
