/** Instantiates module 02's exercise classes. */
@NullMarked
package workbook.dispatch.internal.wiring;

import org.jspecify.annotations.NullMarked;
