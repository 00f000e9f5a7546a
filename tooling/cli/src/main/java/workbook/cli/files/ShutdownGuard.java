package workbook.cli.files;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Delays JVM shutdown until running file operations finish, so that Ctrl-C leaves no partial output. Thread-safe. */
public final class ShutdownGuard {
    private static final Duration GRACE_PERIOD = Duration.ofSeconds(5);

    /** Operations share the read lock. The shutdown hook acquires the write lock and never releases it. */
    private static final ReadWriteLock LOCK = new ReentrantReadWriteLock();

    private static volatile boolean shuttingDown;

    private ShutdownGuard() {}

    /**
     * Runs {@code operation} and reports an I/O error as an {@link UncheckedIOException}.
     *
     * @throws CancellationException if the JVM is shutting down
     */
    public static <T> T runGuarded(FileOperations.IoOperation<T> operation) {
        if (!LOCK.readLock().tryLock()) {
            throw new CancellationException();
        }
        try {
            return FileOperations.runUnchecked(operation);
        } finally {
            LOCK.readLock().unlock();
        }
    }

    public static boolean isShuttingDown() {
        return shuttingDown;
    }

    /** A cancellation point for long operations. Call it where aborting leaves no partial output. */
    public static void throwIfShuttingDown() {
        if (shuttingDown) {
            throw new CancellationException();
        }
    }

    /** The shutdown hook: waits up to {@code GRACE_PERIOD} for running operations and rejects new ones. */
    public static void awaitOperations() {
        shuttingDown = true;
        try {
            var _ = LOCK.writeLock().tryLock(GRACE_PERIOD.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
