/** The Spark application that the benchmarks use as a baseline. */
@NullMarked
package workbook.integrations.spark;

import org.jspecify.annotations.NullMarked;
