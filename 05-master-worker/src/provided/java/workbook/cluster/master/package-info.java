/** The master, which tracks worker liveness and allocates worker resources to applications. */
@NullMarked
package workbook.cluster.master;

import org.jspecify.annotations.NullMarked;
