/** Leader election among several masters, and leader discovery by workers and drivers. */
@NullMarked
package workbook.cluster.internal.election;

import org.jspecify.annotations.NullMarked;
