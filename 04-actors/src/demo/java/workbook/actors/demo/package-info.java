/** The terminal demo of module 04. */
@NullMarked
package workbook.actors.demo;

import org.jspecify.annotations.NullMarked;
