/** Runs the unmodified cluster actors on the simulator's network, disks and clock. */
@NullMarked
package workbook.cluster.internal.simulation;

import org.jspecify.annotations.NullMarked;
