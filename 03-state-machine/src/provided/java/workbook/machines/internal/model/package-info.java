/** Models of a launch controller and of a small job, for the model checker. */
@NullMarked
package workbook.machines.internal.model;

import org.jspecify.annotations.NullMarked;
