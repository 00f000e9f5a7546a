package workbook.cli;

import workbook.cli.command.WorkbookCommand;

/** The main class of the launcher scripts. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        WorkbookCommand.main(args);
    }
}
