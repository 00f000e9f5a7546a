/** The interfaces that the exercises implement, and the types in their signatures. */
@NullMarked
package workbook.actors.spi;

import org.jspecify.annotations.NullMarked;
