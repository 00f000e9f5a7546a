package workbook.cli.watch;

import java.io.IOException;
import java.time.Duration;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.utils.InfoCmp;
import org.jline.utils.NonBlockingReader;
import workbook.cli.console.ConsolePrinter;

/** A raw-mode terminal that is redrawn for each result. {@link #close} restores the terminal attributes. */
public final class TerminalDisplay implements WatchDisplay, AutoCloseable {
    private static final int CONTROL_C = 3;
    private static final int CONTROL_D = 4;

    private final Terminal terminal;
    private final Attributes originalAttributes;
    private final ConsolePrinter console;

    public TerminalDisplay(Terminal terminal, boolean colorEnabled) {
        this.terminal = terminal;
        this.originalAttributes = terminal.enterRawMode();
        this.console = new ConsolePrinter(terminal.writer(), colorEnabled);
    }

    @Override
    public ConsolePrinter console() {
        return console;
    }

    @Override
    public int getRowCount() {
        int rows = terminal.getRows();
        return rows > 0 ? rows : WatchDisplay.super.getRowCount();
    }

    @Override
    public void clear() {
        if (!terminal.puts(InfoCmp.Capability.clear_screen)) {
            console.printBlankLine();
        }
    }

    @Override
    public char readKey(Duration timeout) throws IOException {
        // JLine treats a timeout of 0 as infinite.
        int key = terminal.reader().read(Math.max(1, timeout.toMillis()));
        return switch (key) {
            case NonBlockingReader.READ_EXPIRED -> NO_KEY;
            case NonBlockingReader.EOF, CONTROL_C, CONTROL_D -> QUIT;
            default -> (char) key;
        };
    }

    @Override
    public void close() {
        terminal.setAttributes(originalAttributes);
    }
}
