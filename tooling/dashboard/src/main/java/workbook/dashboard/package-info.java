/** The trace viewer, for live demos and for failed tests, and its HTTP server. */
@NullMarked
package workbook.dashboard;

import org.jspecify.annotations.NullMarked;
