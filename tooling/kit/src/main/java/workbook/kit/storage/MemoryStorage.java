package workbook.kit.storage;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An in-memory {@link Storage}, for tests and for nodes without persistent state. Thread-safe. */
public final class MemoryStorage implements Storage {
    private final Map<String, FileContent> files = new TreeMap<>();

    @Override
    public synchronized OutputStream create(String name) throws IOException {
        FileContent content = new FileContent();
        files.put(FileNames.requireAllowed(name), content);
        return content;
    }

    @Override
    public synchronized InputStream open(String name, long offset) throws IOException {
        if (offset < 0) {
            throw new IOException("Negative offset " + offset);
        }
        return getExistingFile(name).openAt(offset);
    }

    @Override
    public synchronized void append(String name, byte[] bytes) throws IOException {
        files.computeIfAbsent(FileNames.requireAllowed(name), _ -> new FileContent())
                .writeBytes(bytes);
    }

    @Override
    public synchronized void replace(String name, byte[] bytes) throws IOException {
        create(name).write(bytes);
    }

    @Override
    public synchronized long size(String name) throws IOException {
        return getExistingFile(name).size();
    }

    @Override
    public synchronized void delete(String name) throws IOException {
        if (files.remove(name) == null) {
            FileNames.requireAllowed(name);
        }
    }

    @Override
    public synchronized List<String> list() {
        return List.copyOf(files.keySet());
    }

    private FileContent getExistingFile(String name) throws IOException {
        FileContent content = files.get(name);
        if (content == null) {
            throw new NoSuchFileException(FileNames.requireAllowed(name));
        }
        return content;
    }

    /** Append-only, so readers can share the array without copying it. */
    private static final class FileContent extends ByteArrayOutputStream {
        synchronized InputStream openAt(long offset) {
            int start = (int) Math.min(offset, count);
            return new ByteArrayInputStream(buf, start, count - start);
        }
    }
}
