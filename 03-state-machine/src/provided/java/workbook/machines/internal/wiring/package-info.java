/** The only provided package that references the exercise classes. */
@NullMarked
package workbook.machines.internal.wiring;

import org.jspecify.annotations.NullMarked;
