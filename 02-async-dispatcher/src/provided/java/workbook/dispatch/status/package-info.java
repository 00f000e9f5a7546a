/** Coalesces status updates, so that they cannot grow the event queue without bound. */
@NullMarked
package workbook.dispatch.status;

import org.jspecify.annotations.NullMarked;
