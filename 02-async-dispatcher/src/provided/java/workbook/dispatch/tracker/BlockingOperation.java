package workbook.dispatch.tracker;

import java.io.IOException;

/** An operation that blocks on disk or network I/O, and so must not run on the dispatcher thread. */
@FunctionalInterface
public interface BlockingOperation {
    void run() throws IOException, InterruptedException;
}
