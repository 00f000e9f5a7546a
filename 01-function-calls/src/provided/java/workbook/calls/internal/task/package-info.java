/** The code that runs inside a task attempt. It reads and writes streams, and uses no file paths. */
@NullMarked
package workbook.calls.internal.task;

import org.jspecify.annotations.NullMarked;
