/** The provided part of remoting. It calls the exercise classes through the interfaces in {@code spi.remote}. */
@NullMarked
package workbook.actors.internal.remote;

import org.jspecify.annotations.NullMarked;
