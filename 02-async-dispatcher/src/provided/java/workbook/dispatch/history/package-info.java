/** Writes a job's history to disk from an event handler. */
@NullMarked
package workbook.dispatch.history;

import org.jspecify.annotations.NullMarked;
