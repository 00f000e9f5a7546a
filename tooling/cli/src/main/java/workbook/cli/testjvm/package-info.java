/** The child JVM that runs tests, and its protocol. */
@NullMarked
package workbook.cli.testjvm;

import org.jspecify.annotations.NullMarked;
