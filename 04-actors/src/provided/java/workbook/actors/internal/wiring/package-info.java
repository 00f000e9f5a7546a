/** The only provided code that references the exercise classes. */
@NullMarked
package workbook.actors.internal.wiring;

import org.jspecify.annotations.NullMarked;
