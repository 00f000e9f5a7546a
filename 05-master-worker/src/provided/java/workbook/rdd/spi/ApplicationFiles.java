package workbook.rdd.spi;

import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import workbook.calls.internal.job.SplittableFile;

/** The files that an application can read and write, on disk or in memory. Only the driver uses them. Thread-safe. */
public interface ApplicationFiles {
    /** An output directory that appears only on {@link #commit}. Closing it before that discards its part files. */
    interface OutputDirectory extends Closeable {
        /** Writes the concatenation of {@code chunks} as the part file of {@code partition}. */
        void writePart(int partition, Iterator<byte[]> chunks) throws IOException;

        void commit() throws IOException;
    }

    /**
     * Returns the files that match {@code glob} or are in a directory that matches it, sorted by path. Names that start
     * with {@code _} or a dot are skipped.
     *
     * @param glob in the syntax of {@link java.nio.file.FileSystem#getPathMatcher}, without groups in braces
     */
    List<SplittableFile> listFiles(String glob) throws IOException;

    boolean exists(String path);

    OutputDirectory createOutput(String path, int partCount) throws IOException;
}
