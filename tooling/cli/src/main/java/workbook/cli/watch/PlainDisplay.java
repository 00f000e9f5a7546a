package workbook.cli.watch;

import java.io.IOException;
import java.io.Reader;
import java.time.Duration;
import workbook.cli.console.ConsolePrinter;

/** A display for a pipe or an IDE console: frames are appended, and each key needs Enter. */
public record PlainDisplay(ConsolePrinter console, Reader in) implements WatchDisplay {
    @Override
    public void clear() {
        console.printWrapped("-".repeat(ConsolePrinter.COLUMNS));
    }

    @Override
    public char readKey(Duration timeout) throws IOException, InterruptedException {
        boolean outputClosed = console.getWriter().checkError();
        if (outputClosed) {
            return QUIT;
        }
        if (in.ready()) {
            return (char) in.read();
        }
        Thread.sleep(timeout.toMillis());
        return NO_KEY;
    }
}
