/** The launch of one task on a tracker, implemented with boolean flags and with a transition table. */
@NullMarked
package workbook.machines.launch;

import org.jspecify.annotations.NullMarked;
