/** Support for the exercise tests: JUnit extensions, failure reports and design rules. */
@NullMarked
package workbook.testkit;

import org.jspecify.annotations.NullMarked;
