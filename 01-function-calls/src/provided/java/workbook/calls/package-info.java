/** Module 01: trackers that use direct, blocking method calls. */
@NullMarked
package workbook.calls;

import org.jspecify.annotations.NullMarked;
