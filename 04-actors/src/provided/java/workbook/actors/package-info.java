/** The exercises of module 04: two actors, and the components of the actor runtime. */
@NullMarked
package workbook.actors;

import org.jspecify.annotations.NullMarked;
