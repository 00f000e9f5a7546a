/** A task tracker that handles events instead of making blocking calls. */
@NullMarked
package workbook.dispatch.tracker;

import org.jspecify.annotations.NullMarked;
