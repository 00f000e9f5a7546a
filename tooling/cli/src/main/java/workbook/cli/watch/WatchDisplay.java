package workbook.cli.watch;

import java.io.IOException;
import java.time.Duration;
import workbook.cli.console.ConsolePrinter;

/** The output and keyboard input of the watch loop. Not thread-safe. */
public interface WatchDisplay {
    char NO_KEY = 0;
    char QUIT = 'q';

    /** The rows below a frame: the key help and the cursor row. */
    int FOOTER_ROWS = 2;

    ConsolePrinter console();

    /** Returns the number of visible rows. The top of a taller frame scrolls out of view. */
    default int getRowCount() {
        return Integer.MAX_VALUE;
    }

    /** Starts a new frame. */
    void clear();

    /** Ends a frame with the help line {@code keys}. */
    default void printKeyHelp(String keys) {
        console().printWrapped(ConsolePrinter.Style.DIM, keys);
    }

    /** Returns the next key, or {@link #NO_KEY} if none arrives within {@code timeout}. */
    char readKey(Duration timeout) throws IOException, InterruptedException;
}
