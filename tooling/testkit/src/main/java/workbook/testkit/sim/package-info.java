/** Runs a simulator scenario as a test, and reports the failing seed. */
@NullMarked
package workbook.testkit.sim;

import org.jspecify.annotations.NullMarked;
