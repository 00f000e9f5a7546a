/** The picocli commands: one class per subcommand. */
@NullMarked
package workbook.cli.command;

import org.jspecify.annotations.NullMarked;
