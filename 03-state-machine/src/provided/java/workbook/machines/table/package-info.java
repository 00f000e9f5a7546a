/** Table-driven state machines: transitions, transition tables and the machines that execute them. */
@NullMarked
package workbook.machines.table;

import org.jspecify.annotations.NullMarked;
