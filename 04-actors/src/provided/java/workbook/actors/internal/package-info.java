/** The provided actor runtime. It calls the exercise classes through the interfaces in {@code spi}. */
@NullMarked
package workbook.actors.internal;

import org.jspecify.annotations.NullMarked;
