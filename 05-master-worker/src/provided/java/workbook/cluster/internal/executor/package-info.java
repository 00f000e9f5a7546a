/** The executor that runs a driver's tasks inside a worker, and its protocol with the driver. */
@NullMarked
package workbook.cluster.internal.executor;

import org.jspecify.annotations.NullMarked;
