/** Splitting a job's dataset graph into stages. */
@NullMarked
package workbook.cluster.plan;

import org.jspecify.annotations.NullMarked;
