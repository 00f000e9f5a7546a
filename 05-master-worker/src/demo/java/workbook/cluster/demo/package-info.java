/** Module 05's demo: a job that loses two of its three workers, on real processes and then in the simulator. */
@NullMarked
package workbook.cluster.demo;

import org.jspecify.annotations.NullMarked;
