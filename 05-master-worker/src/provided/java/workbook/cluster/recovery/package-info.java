/** Persistence of the membership, so that a restarted master can recover a running cluster. */
@NullMarked
package workbook.cluster.recovery;

import org.jspecify.annotations.NullMarked;
