/** The {@code workbook} command. */
@NullMarked
package workbook.cli;

import org.jspecify.annotations.NullMarked;
