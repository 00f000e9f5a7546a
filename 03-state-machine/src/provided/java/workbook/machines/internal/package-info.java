/** Internal classes of the app master. The exercises do not require reading them. */
@NullMarked
package workbook.machines.internal;

import org.jspecify.annotations.NullMarked;
