/** The states and events of jobs, tasks and attempts. The enum constants have Hadoop's names. */
@NullMarked
package workbook.machines.api.event;

import org.jspecify.annotations.NullMarked;
