/** The file-based recovery store, and the journal that batches writes to it. */
@NullMarked
package workbook.cluster.internal.recovery;

import org.jspecify.annotations.NullMarked;
