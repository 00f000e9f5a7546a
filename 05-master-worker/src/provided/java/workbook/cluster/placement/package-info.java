/** Placement of an application's executors on workers. */
@NullMarked
package workbook.cluster.placement;

import org.jspecify.annotations.NullMarked;
