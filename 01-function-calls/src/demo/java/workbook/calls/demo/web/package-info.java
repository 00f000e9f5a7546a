/** Module 01's visualization for the dashboard: a comparison of task trackers on one workload. */
@NullMarked
package workbook.calls.demo.web;

import org.jspecify.annotations.NullMarked;
