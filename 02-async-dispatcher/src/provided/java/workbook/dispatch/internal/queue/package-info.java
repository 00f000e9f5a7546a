/** The dispatcher's lock-free event queue. */
@NullMarked
package workbook.dispatch.internal.queue;

import org.jspecify.annotations.NullMarked;
