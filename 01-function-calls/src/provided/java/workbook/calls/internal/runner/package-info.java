/** The job runner for {@code --on calls}. */
@NullMarked
package workbook.calls.internal.runner;

import org.jspecify.annotations.NullMarked;
