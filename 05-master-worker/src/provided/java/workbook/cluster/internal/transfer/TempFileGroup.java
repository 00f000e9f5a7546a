package workbook.cluster.internal.transfer;

import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import workbook.kit.storage.Storage;

/**
 * A group of files in a node's storage that are discarded together. Later reads and writes throw {@link IOException},
 * which is how a killed task is stopped. Thread-safe; every method except {@link #discardFiles} blocks on I/O.
 */
public final class TempFileGroup {
    private final Storage storage;
    private final Executor ioExecutor;
    private final String prefix;
    private final Set<String> createdFiles = new LinkedHashSet<>();
    private final Set<Closeable> openOutputs = new LinkedHashSet<>();
    private volatile boolean discarded;

    /** {@code prefix} must distinguish these files from all others in {@code storage}. */
    public TempFileGroup(Storage storage, Executor ioExecutor, String prefix) {
        this.storage = storage;
        this.ioExecutor = ioExecutor;
        this.prefix = prefix;
    }

    public synchronized OutputStream createFile(String name) throws IOException {
        checkNotDiscarded();
        createdFiles.add(prefix + name);
        OutputStream file = new FilterOutputStream(storage.create(prefix + name)) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                checkNotDiscarded();
                out.write(bytes, offset, length);
            }

            @Override
            public void close() throws IOException {
                untrackOutput(this);
                super.close();
            }
        };
        openOutputs.add(file);
        return file;
    }

    public InputStream openFile(String name) throws IOException {
        checkNotDiscarded();
        return new FilterInputStream(storage.open(prefix + name, 0)) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                checkNotDiscarded();
                return in.read(bytes, offset, length);
            }
        };
    }

    /** Deletes the files asynchronously, on {@code ioExecutor}. */
    public void discardFiles() {
        if (!discarded) {
            discarded = true;
            ioExecutor.execute(this::deleteFiles);
        }
    }

    private synchronized void deleteFiles() {
        List<Closeable> steps = new ArrayList<>(openOutputs);
        createdFiles.forEach(name -> steps.add(() -> storage.delete(name)));
        for (Closeable step : steps) {
            try {
                step.close();
            } catch (IOException ignored) {
                // The file is unused, and the node deletes its whole directory when it exits.
            }
        }
    }

    private synchronized void untrackOutput(Closeable file) {
        openOutputs.remove(file);
    }

    private void checkNotDiscarded() throws IOException {
        if (discarded) {
            throw new IOException("The temporary files were discarded");
        }
    }
}
