/** An array-based transition table, and state diagrams of tables. */
@NullMarked
package workbook.machines.internal.table;

import org.jspecify.annotations.NullMarked;
