/** The state machines of a job, its tasks and their attempts, and the app master that connects them. */
@NullMarked
package workbook.machines;

import org.jspecify.annotations.NullMarked;
