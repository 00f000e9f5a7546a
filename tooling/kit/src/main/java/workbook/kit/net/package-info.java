/** Frame-based network connections. */
@NullMarked
package workbook.kit.net;

import org.jspecify.annotations.NullMarked;
