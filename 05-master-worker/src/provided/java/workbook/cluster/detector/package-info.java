/** Phi-accrual failure detection, an adaptive alternative to a fixed timeout. */
@NullMarked
package workbook.cluster.detector;

import org.jspecify.annotations.NullMarked;
