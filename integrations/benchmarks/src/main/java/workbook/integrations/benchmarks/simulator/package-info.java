/** Compares the simulator's speed with real time. */
@NullMarked
package workbook.integrations.benchmarks.simulator;

import org.jspecify.annotations.NullMarked;
