/** Migrates a student's files from the type and member names of an earlier release. */
@NullMarked
package workbook.cli.upgrade;

import org.jspecify.annotations.NullMarked;
