/** Job planning, input validation and output commit: all of a job's code that uses file paths. */
@NullMarked
package workbook.calls.internal.job;

import org.jspecify.annotations.NullMarked;
