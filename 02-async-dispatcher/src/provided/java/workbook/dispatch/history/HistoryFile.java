package workbook.dispatch.history;

import java.util.List;

/** An append-only file of lines. Both methods block on disk I/O. Not thread-safe. */
public interface HistoryFile {
    void appendLines(List<String> lines);

    /** Closes the file. {@link #appendLines} must not be called afterwards. */
    void close();
}
