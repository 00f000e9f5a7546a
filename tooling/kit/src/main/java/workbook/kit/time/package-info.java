/** Monotonic time and timers. */
@NullMarked
package workbook.kit.time;

import org.jspecify.annotations.NullMarked;
