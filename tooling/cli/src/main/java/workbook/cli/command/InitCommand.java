package workbook.cli.command;

import picocli.CommandLine.Command;
import workbook.cli.catalogue.Workbook;
import workbook.cli.student.HandoutInstaller;

/** Runs {@link HandoutInstaller}, as every other command does first, and exits. A hand-out's Maven build calls it. */
@Command(name = "init", hidden = true)
final class InitCommand extends Subcommand {
    @Override
    public Integer call() {
        new HandoutInstaller(
                        new Workbook(getEnvironment().root()), getEnvironment().err()::printWrapped)
                .installHandout();
        return WorkbookCommand.SUCCESS;
    }
}
