/** A student's files, progress, hints and backups. */
@NullMarked
package workbook.cli.student;

import org.jspecify.annotations.NullMarked;
