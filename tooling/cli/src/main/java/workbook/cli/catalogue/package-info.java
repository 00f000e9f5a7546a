/** The course structure: modules, exercises and steps. */
@NullMarked
package workbook.cli.catalogue;

import org.jspecify.annotations.NullMarked;
