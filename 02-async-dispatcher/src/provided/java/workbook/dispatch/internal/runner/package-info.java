/** Runs attempts and whole jobs on the dispatcher and the event-driven task tracker. */
@NullMarked
package workbook.dispatch.internal.runner;

import org.jspecify.annotations.NullMarked;
