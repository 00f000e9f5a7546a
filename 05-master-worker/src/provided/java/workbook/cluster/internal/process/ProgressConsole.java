package workbook.cluster.internal.process;

import java.io.PrintWriter;
import workbook.kit.TerminalText;

/**
 * Prints progress lines and, on a terminal, a status line that is redrawn. It prints on the calling thread, so that its
 * lines precede what the program prints after an action. Thread-safe.
 */
final class ProgressConsole implements AutoCloseable {
    /** A carriage return cannot move to the start of a line that the terminal has wrapped. */
    private static final int MAX_STATUS_LENGTH = 79;

    private final PrintWriter out;
    private final boolean interactive;
    private int statusLength;
    private boolean closed;

    ProgressConsole(PrintWriter out, boolean interactive) {
        this.out = out;
        this.interactive = interactive;
    }

    synchronized void printLine(String line) {
        if (!closed) {
            setStatus("");
            out.println(TerminalText.escapeLine(line));
            out.flush();
        }
    }

    synchronized void setStatus(String status) {
        if (interactive && !closed && (statusLength > 0 || !status.isEmpty())) {
            String visibleStatus = status.substring(0, Math.min(status.length(), MAX_STATUS_LENGTH));
            out.print("\r" + " ".repeat(statusLength) + "\r" + visibleStatus);
            out.flush();
            statusLength = visibleStatus.length();
        }
    }

    /** Removes the status and discards later output, such as the loss of executors while a cluster shuts down. */
    @Override
    public synchronized void close() {
        setStatus("");
        closed = true;
    }
}
