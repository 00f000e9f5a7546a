/** Reading, writing and hashing files. */
@NullMarked
package workbook.cli.files;

import org.jspecify.annotations.NullMarked;
