package workbook.cluster.internal.process;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import workbook.kit.TerminalText;
import workbook.kit.threads.NamedThreadFactory;

/**
 * Prints a node's log on a separate thread, so that a blocked terminal cannot block an actor. Drops output when the
 * queue is full. Thread-safe.
 */
final class AsyncConsoleWriter implements AutoCloseable {
    private static final int MAX_QUEUED_LINES = 20_000;
    private static final DateTimeFormatter TIME_FORMAT = DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);

    private final PrintWriter out;
    private final ExecutorService printer = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_QUEUED_LINES),
            new NamedThreadFactory("console"),
            new ThreadPoolExecutor.DiscardPolicy());

    AsyncConsoleWriter(PrintWriter out) {
        this.out = out;
    }

    void printLine(String line) {
        printLines(List.of(line));
    }

    /** Prints {@code line} with a timestamp. */
    void logLine(String line) {
        printLine(prependTime(line));
    }

    /** Logs {@code message} and the stack trace of {@code cause}, with no other line between them. */
    void logError(String message, Throwable cause) {
        StringWriter stackTrace = new StringWriter();
        cause.printStackTrace(new PrintWriter(stackTrace));
        String text = prependTime(message + ": " + stackTrace);
        // TerminalText.escapeLine would escape the tabs that indent the stack frames.
        printLines(text.replace("\t", "    ").lines().toList());
    }

    private static String prependTime(String text) {
        return TIME_FORMAT.format(LocalTime.now(ZoneId.systemDefault())) + "  " + text;
    }

    private void printLines(List<String> lines) {
        printer.execute(() -> {
            lines.forEach(line -> out.println(TerminalText.escapeLine(line)));
            out.flush();
        });
    }

    @Override
    public void close() {
        printer.shutdown();
        try {
            printer.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
