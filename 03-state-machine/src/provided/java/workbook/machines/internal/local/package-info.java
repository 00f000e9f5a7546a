/** Runs a job on local threads, under the control of the app master. */
@NullMarked
package workbook.machines.internal.local;

import org.jspecify.annotations.NullMarked;
