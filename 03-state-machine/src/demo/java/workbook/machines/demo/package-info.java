/** The terminal demo of module 03. */
@NullMarked
package workbook.machines.demo;

import org.jspecify.annotations.NullMarked;
