/** Runs a job on actors, for {@code --on actors}. */
@NullMarked
package workbook.actors.internal.job;

import org.jspecify.annotations.NullMarked;
