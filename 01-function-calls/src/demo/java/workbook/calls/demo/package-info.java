/** Module 01's terminal demo, and the workload with one slow download that it measures. */
@NullMarked
package workbook.calls.demo;

import org.jspecify.annotations.NullMarked;
