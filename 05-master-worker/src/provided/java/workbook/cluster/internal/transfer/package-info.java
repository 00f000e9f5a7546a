/** Data transfer between nodes: the reader fetches a named block in a sliding window of chunks. */
@NullMarked
package workbook.cluster.internal.transfer;

import org.jspecify.annotations.NullMarked;
