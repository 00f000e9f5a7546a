/** The interfaces that exercise 4.8 implements, and the types in their signatures. */
@NullMarked
package workbook.actors.spi.remote;

import org.jspecify.annotations.NullMarked;
