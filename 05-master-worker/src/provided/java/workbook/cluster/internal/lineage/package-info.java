/** Plans jobs from their lineage graphs, and tracks the blocks that their tasks compute. */
@NullMarked
package workbook.cluster.internal.lineage;

import org.jspecify.annotations.NullMarked;
