/** The service interfaces that the command loads from the modules with {@link java.util.ServiceLoader}. */
@NullMarked
package workbook.kit.spi;

import org.jspecify.annotations.NullMarked;
