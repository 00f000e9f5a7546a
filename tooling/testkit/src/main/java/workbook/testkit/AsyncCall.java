package workbook.testkit;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;

/** A call that runs on its own thread, so that a test can continue while the call blocks. Thread-safe. */
public final class AsyncCall<T> {
    /** A call without a result. */
    @FunctionalInterface
    public interface Action {
        void run() throws Exception;
    }

    private final FutureTask<T> future;
    private final Thread thread;

    private AsyncCall(ThreadFactory threadFactory, Callable<T> callable) {
        future = new FutureTask<>(callable);
        thread = threadFactory.newThread(future);
    }

    public static <T> AsyncCall<T> supplyAsync(ThreadFactory threadFactory, Callable<T> callable) {
        AsyncCall<T> call = new AsyncCall<>(threadFactory, callable);
        call.thread.start();
        return call;
    }

    public static <T> AsyncCall<T> supplyAsync(String threadName, Callable<T> callable) {
        return supplyAsync(task -> new Thread(task, threadName), callable);
    }

    public static AsyncCall<Boolean> runAsync(ThreadFactory threadFactory, Action action) {
        return supplyAsync(threadFactory, () -> {
            action.run();
            return true;
        });
    }

    public static AsyncCall<Boolean> runAsync(String threadName, Action action) {
        return runAsync(task -> new Thread(task, threadName), action);
    }

    /** Waits until the call has completed, or its thread is {@code WAITING} or {@code TIMED_WAITING}. */
    public AsyncCall<T> awaitWaitingOrDone() {
        Await.waitUntil(thread.getName() + " waits or returns", () -> switch (thread.getState()) {
            case WAITING, TIMED_WAITING -> true;
            default -> future.isDone();
        });
        return this;
    }

    /** Like {@link #awaitWaitingOrDone}, but also returns if the thread is {@code BLOCKED} on a monitor. */
    public AsyncCall<T> awaitNotRunnable() {
        Await.waitUntil(thread.getName() + " blocks or returns", () -> thread.getState() != Thread.State.RUNNABLE);
        return this;
    }

    /** Returns whether the call has neither returned nor thrown. */
    public boolean isPending() {
        return !future.isDone();
    }

    /** Causes a spurious wake-up if the call waits on {@code monitor}, then waits until it waits again or completes. */
    public void wakeSpuriously(Object monitor) {
        synchronized (monitor) {
            monitor.notifyAll();
        }
        awaitWaitingOrDone();
    }

    public void interrupt() {
        thread.interrupt();
    }

    /** Returns the call's result or throws its exception. {@code description} is as for {@link Await#waitUntil}. */
    public T awaitResult(String description) throws Exception {
        Await.waitUntil(description, future::isDone);
        try {
            return future.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }
}
