/** Validates the exercises, their tests and the documentation. */
@NullMarked
package workbook.cli.selfcheck;

import org.jspecify.annotations.NullMarked;
