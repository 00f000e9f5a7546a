/** Packs and reads submissions, grades them, and writes the reports. */
@NullMarked
package workbook.cli.grade;

import org.jspecify.annotations.NullMarked;
