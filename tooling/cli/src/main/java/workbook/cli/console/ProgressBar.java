package workbook.cli.console;

/** Prints one line per completed item and, on a terminal, a progress bar below them. Thread-safe. */
public final class ProgressBar {
    private static final int WIDTH = 40;

    private final ConsolePrinter console;
    private final boolean interactive;
    private final int total;
    private int completedCount;

    public ProgressBar(ConsolePrinter console, boolean interactive, int total) {
        this.console = console;
        this.interactive = interactive;
        this.total = total;
        drawBar();
    }

    public synchronized void reportCompleted(String label, String outcome) {
        completedCount++;
        // The row has the full width, so it overwrites the bar.
        console.printRow(ConsolePrinter.Style.PLAIN, "[" + completedCount + "/" + total + "] " + label, outcome);
        drawBar();
    }

    private void drawBar() {
        if (interactive && completedCount < total) {
            int filledWidth = completedCount * WIDTH / total;
            console.getWriter()
                    .print("[" + "#".repeat(filledWidth) + "-".repeat(WIDTH - filledWidth) + "] " + completedCount + "/"
                            + total + "\r");
            console.getWriter().flush();
        }
    }
}
