/** Graceful shutdown of a dispatcher, without lost events or deadlock. */
@NullMarked
package workbook.dispatch.shutdown;

import org.jspecify.annotations.NullMarked;
