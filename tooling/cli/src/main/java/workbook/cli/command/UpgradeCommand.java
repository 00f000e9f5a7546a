package workbook.cli.command;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.files.FileOperations;
import workbook.cli.upgrade.WorkspaceUpgrade;
import workbook.kit.InvalidInputException;
import workbook.kit.Plural;

@Command(name = "upgrade", description = "Rewrite your files from an earlier release's names, after a backup.")
final class UpgradeCommand extends Subcommand {
    @Override
    public Integer call() {
        List<InvalidInputException> readErrors = new ArrayList<>();
        new WorkspaceUpgrade(getWorkbook())
                .upgradeFiles(readErrors::add)
                .ifPresentOrElse(this::printResult, () -> getConsole().printWrapped("No file needs an upgrade."));
        if (!readErrors.isEmpty()) {
            throw readErrors.getFirst();
        }
        return WorkbookCommand.SUCCESS;
    }

    private void printResult(WorkspaceUpgrade.Result result) {
        result.writtenFiles().forEach(path -> getConsole().printVerbatim(ConsolePrinter.Style.DIM, path));
        getConsole()
                .printWrapped("Upgraded " + Plural.of(result.writtenFiles().size(), "file") + ". The backup is in "
                        + FileOperations.toRelativePath(getWorkbook().getRoot(), result.backup()));
    }
}
