/** The lifecycle of a container on its node, for debugging exercise 3.10. */
@NullMarked
package workbook.machines.container;

import org.jspecify.annotations.NullMarked;
