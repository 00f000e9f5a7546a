/** Runs masters, workers and drivers on real threads and sockets, for the cluster commands. */
@NullMarked
package workbook.cluster.internal.process;

import org.jspecify.annotations.NullMarked;
