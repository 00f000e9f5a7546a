/** The interfaces through which job trackers and task trackers call each other. */
@NullMarked
package workbook.calls.spi;

import org.jspecify.annotations.NullMarked;
