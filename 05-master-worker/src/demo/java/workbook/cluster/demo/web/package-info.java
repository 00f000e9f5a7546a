/** Module 05's visualization: a cluster with fault injection, in the simulator or on real processes. */
@NullMarked
package workbook.cluster.demo.web;

import org.jspecify.annotations.NullMarked;
