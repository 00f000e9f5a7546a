/** The job model that all modules share: ids, stages, datasets, the MapReduce functions and the committer. */
@NullMarked
package workbook.calls.api;

import org.jspecify.annotations.NullMarked;
