package workbook.calls.internal.job;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** An input file, on disk or in memory, as it was at submission. Thread-safe. */
public interface SplittableFile {
    /** Returns the path for error messages. Its suffix tells whether the file is compressed. */
    String getName();

    /** Returns the absolute path as Hadoop prints it, such as {@code file:/data/a.txt}. */
    String getQualifiedName();

    long size();

    /** Opens the raw bytes at {@code offset}. */
    InputStream open(long offset) throws IOException;

    /** Describes how the file has changed since submission, or returns empty if it has not. */
    Optional<String> findChange() throws IOException;
}
