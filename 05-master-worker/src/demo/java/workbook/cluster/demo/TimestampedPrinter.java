package workbook.cluster.demo;

import java.io.PrintWriter;
import java.util.Locale;
import workbook.kit.TerminalText;
import workbook.kit.time.Clock;

/** Prints each message with its source and the time of {@code clock}. Thread-safe. */
public record TimestampedPrinter(PrintWriter out, Clock clock) {
    public void printLine(String source, String message) {
        out.println(String.format(
                Locale.ROOT, "%6.2fs  %-8s  %s", clock.now().nanos() / 1e9, source, TerminalText.escapeLine(message)));
        out.flush();
    }
}
