package org.apache.hadoop.yarn.event;

import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;

/**
 * Hadoop's {@code AsyncDispatcher}, changed to record a call of {@code System.exit} instead of making it. It is in
 * Hadoop's package because the overridden method is package-private. Thread-safe.
 */
public final class NonExitingAsyncDispatcher extends AsyncDispatcher {
    private final CompletableFuture<Thread> exitThread = new CompletableFuture<>();

    public NonExitingAsyncDispatcher() {
        init(new Configuration(false));
    }

    /** Returns a future that completes with the thread that would have called {@code System.exit}. */
    public CompletableFuture<Thread> getExitThread() {
        return exitThread;
    }

    /** Dispatches {@code event} on the calling thread, and returns whether the event loop would continue. */
    public boolean tryDispatch(Event<?> event) {
        dispatch(event);
        return !isStopped();
    }

    @Override
    Runnable createShutDownThread() {
        return () -> exitThread.complete(Thread.currentThread());
    }
}
