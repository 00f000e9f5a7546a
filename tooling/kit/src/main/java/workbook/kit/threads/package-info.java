/** Thread creation for hosts and networks. */
@NullMarked
package workbook.kit.threads;

import org.jspecify.annotations.NullMarked;
