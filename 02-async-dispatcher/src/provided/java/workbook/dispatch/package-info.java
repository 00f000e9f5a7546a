/** Module 02: events, event handlers and the dispatcher. */
@NullMarked
package workbook.dispatch;

import org.jspecify.annotations.NullMarked;
