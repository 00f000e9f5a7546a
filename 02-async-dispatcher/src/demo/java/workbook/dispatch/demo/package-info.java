/** Module 02's terminal demo. */
@NullMarked
package workbook.dispatch.demo;

import org.jspecify.annotations.NullMarked;
