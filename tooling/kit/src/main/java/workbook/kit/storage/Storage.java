package workbook.kit.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/**
 * A node's flat namespace of files. Every method may block, so call it on an I/O executor. Calls for different files
 * may be concurrent.
 *
 * <p>A name has up to 200 ASCII letters, digits, dots, hyphens and underscores, and does not start or end with a dot.
 * Other names cause an {@link IOException}. Reading a missing file throws {@link java.nio.file.NoSuchFileException}.
 */
public interface Storage {
    /** Creates or truncates the file {@code name}. The written data is not durable: a crash may lose it. */
    OutputStream create(String name) throws IOException;

    /** Opens the file {@code name} for reading from {@code offset}. */
    InputStream open(String name, long offset) throws IOException;

    /** Durably appends {@code bytes}, creating the file if necessary. A failure may append only a prefix. */
    void append(String name, byte[] bytes) throws IOException;

    /** Atomically and durably replaces the content. After a failure, the file has the old or the new content. */
    void replace(String name, byte[] bytes) throws IOException;

    long size(String name) throws IOException;

    /** Deletes the file {@code name} if it exists. */
    void delete(String name) throws IOException;

    /** Returns the file names in sorted order. */
    List<String> list() throws IOException;
}
