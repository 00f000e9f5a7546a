/** Runs the modules' demos, jobs and cluster roles. */
@NullMarked
package workbook.cli.launch;

import org.jspecify.annotations.NullMarked;
