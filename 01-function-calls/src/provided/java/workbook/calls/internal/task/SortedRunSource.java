package workbook.calls.internal.task;

import java.io.IOException;
import java.io.InputStream;

/** A readable sorted run: distinct words with their counts, sorted by their UTF-8 bytes. */
@FunctionalInterface
public interface SortedRunSource {
    /** Opens the run at its first byte. A run has an end marker, so other bytes may follow it. */
    InputStream open() throws IOException;
}
