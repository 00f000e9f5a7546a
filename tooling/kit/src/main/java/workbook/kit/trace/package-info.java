/** Records, formats, reads and writes event traces. */
@NullMarked
package workbook.kit.trace;

import org.jspecify.annotations.NullMarked;
