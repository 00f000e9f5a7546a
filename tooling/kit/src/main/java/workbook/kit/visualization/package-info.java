/** The model of a dashboard visualization: its parameters, runs and controls. */
@NullMarked
package workbook.kit.visualization;

import org.jspecify.annotations.NullMarked;
