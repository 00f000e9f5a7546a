/** The actor that runs one job, and connects module 03's state machines to the executors. */
@NullMarked
package workbook.cluster.internal.driver;

import org.jspecify.annotations.NullMarked;
