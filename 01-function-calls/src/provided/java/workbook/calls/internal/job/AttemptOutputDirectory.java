package workbook.calls.internal.job;

import java.io.Closeable;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import workbook.calls.api.AttemptId;
import workbook.kit.storage.FileErrors;
import workbook.kit.storage.TempDirectory;

/**
 * A temporary directory with one file per attempt. {@link #close} deletes it, and an attempt that is still running
 * cannot recreate it. Thread-safe.
 */
final class AttemptOutputDirectory implements Closeable {
    private final TempDirectory directory;
    private boolean closed;

    private AttemptOutputDirectory(TempDirectory directory) {
        this.directory = directory;
    }

    static AttemptOutputDirectory createIn(Path parent, String prefix) throws IOException {
        return new AttemptOutputDirectory(TempDirectory.createIn(parent, prefix));
    }

    Path resolve(String name) {
        return directory.getPath().resolve(name);
    }

    Path getAttemptFile(AttemptId attempt) {
        return resolve(attempt.toString());
    }

    synchronized OutputStream createAttemptFile(AttemptId attempt) throws IOException {
        requireOpen();
        return new FilterOutputStream(Files.newOutputStream(getAttemptFile(attempt))) {
            // A job can write to two file systems, and the JDK's exception does not say which one is full.
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    out.write(bytes, offset, length);
                } catch (IOException e) {
                    throw FileErrors.wrapFailure(
                            "write in " + directory.getPath().getParent(), e);
                }
            }
        };
    }

    synchronized void deleteAttemptFile(AttemptId attempt) throws IOException {
        Files.deleteIfExists(getAttemptFile(attempt));
    }

    synchronized void requireOpen() throws IOException {
        if (closed) {
            throw new IOException("the job has ended");
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        directory.close();
    }
}
