/** Compares the state machine of module 03 with Hadoop's. */
@NullMarked
package workbook.integrations.benchmarks.machines;

import org.jspecify.annotations.NullMarked;
