/** Node-local file storage and file system utilities. */
@NullMarked
package workbook.kit.storage;

import org.jspecify.annotations.NullMarked;
