/** Instantiates module 01's exercise classes. */
@NullMarked
package workbook.calls.internal.wiring;

import org.jspecify.annotations.NullMarked;
