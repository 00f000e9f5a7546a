/** Exception types and message formatting shared by the modules and the command. */
@NullMarked
package workbook.kit;

import org.jspecify.annotations.NullMarked;
