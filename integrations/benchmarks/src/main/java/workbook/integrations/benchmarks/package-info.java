/** The benchmarks that {@code ./workbook bench} runs. */
@NullMarked
package workbook.integrations.benchmarks;

import org.jspecify.annotations.NullMarked;
