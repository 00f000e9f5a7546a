/** The worker, which registers with a master and runs the executors that the master assigns to it. */
@NullMarked
package workbook.cluster.worker;

import org.jspecify.annotations.NullMarked;
