/** The implementation of the master's services: application lifecycle and executor allocation. */
@NullMarked
package workbook.cluster.internal.master;

import org.jspecify.annotations.NullMarked;
