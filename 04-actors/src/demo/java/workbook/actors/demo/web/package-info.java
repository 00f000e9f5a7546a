/** The visualization of module 04: a word counter with fault injection. */
@NullMarked
package workbook.actors.demo.web;

import org.jspecify.annotations.NullMarked;
