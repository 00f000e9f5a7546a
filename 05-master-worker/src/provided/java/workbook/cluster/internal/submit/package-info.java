/** The submitting user's side of a job: input and output files, and progress on the console. */
@NullMarked
package workbook.cluster.internal.submit;

import org.jspecify.annotations.NullMarked;
