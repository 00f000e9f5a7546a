/** A deterministic, single-threaded cluster simulator. A seed determines the event order and the faults. */
@NullMarked
package workbook.kit.sim;

import org.jspecify.annotations.NullMarked;
