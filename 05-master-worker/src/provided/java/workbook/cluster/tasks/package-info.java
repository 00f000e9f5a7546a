/** Assignment of task attempts to executors, and handling of executor loss. */
@NullMarked
package workbook.cluster.tasks;

import org.jspecify.annotations.NullMarked;
