/** Runs the workbook's contract tests on a real system, and checks the documented differences. */
@NullMarked
package workbook.testkit.conformance;

import org.jspecify.annotations.NullMarked;
