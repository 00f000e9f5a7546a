/** Runs an application in one process, on module 03's app master. */
@NullMarked
package workbook.cluster.internal.local;

import org.jspecify.annotations.NullMarked;
