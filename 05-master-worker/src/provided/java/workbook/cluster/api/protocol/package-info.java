/** The ids and messages that the master, workers and applications exchange. */
@NullMarked
package workbook.cluster.api.protocol;

import org.jspecify.annotations.NullMarked;
