package workbook.kit.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.CopyOption;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Renames files and directories. On Windows a rename fails while another process, such as a virus scanner or a search
 * indexer, has the file or any file in the directory open, so such a failure is retried. Thread-safe.
 */
public final class FileMoves {
    private static final Duration INITIAL_BACKOFF = Duration.ofMillis(10);
    private static final int MAX_RETRIES = 8;

    /** One attempt at a rename. */
    @FunctionalInterface
    interface MoveOperation {
        Path run() throws IOException;
    }

    /** Blocks the calling thread between two attempts. */
    @FunctionalInterface
    interface Sleeper {
        void sleep(Duration backoff) throws InterruptedException;
    }

    private FileMoves() {}

    /**
     * As {@link Files#move}, with exponential backoff for up to 2.55 s while {@code source} or {@code target} is in use.
     *
     * @throws IOException the last attempt's failure
     */
    public static Path move(Path source, Path target, CopyOption... options) throws IOException {
        return runWithRetry(() -> Files.move(source, target, options), target, Thread::sleep);
    }

    static Path runWithRetry(MoveOperation operation, Path target, Sleeper sleeper) throws IOException {
        for (int retryCount = 0; ; retryCount++) {
            try {
                return operation.run();
            } catch (FileSystemException failure) {
                if (retryCount == MAX_RETRIES || !isRetryable(failure, target)) {
                    throw failure;
                }
                try {
                    sleeper.sleep(INITIAL_BACKOFF.multipliedBy(1L << retryCount));
                } catch (InterruptedException _) {
                    Thread.currentThread().interrupt();
                    throw failure;
                }
            }
        }
    }

    /**
     * The JDK maps ERROR_ACCESS_DENIED to {@link AccessDeniedException}, and ERROR_SHARING_VIOLATION to a plain
     * {@link FileSystemException}. An existing {@code target} directory causes the same exceptions, permanently.
     */
    private static boolean isRetryable(FileSystemException failure, Path target) {
        return (failure instanceof AccessDeniedException || failure.getClass() == FileSystemException.class)
                && !Files.isDirectory(target);
    }
}
