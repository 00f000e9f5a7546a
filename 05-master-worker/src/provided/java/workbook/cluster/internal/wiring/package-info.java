/** Connects the exercise classes to the provided classes. */
@NullMarked
package workbook.cluster.internal.wiring;

import org.jspecify.annotations.NullMarked;
