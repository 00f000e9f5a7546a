/** Module 05: a fault-tolerant master-worker cluster. */
@NullMarked
package workbook.cluster;

import org.jspecify.annotations.NullMarked;
