package workbook.calls.internal.task;

import java.io.InterruptedIOException;

/** Makes a task interruptible although its input streams ignore interrupts. */
public final class InterruptChecks {
    private InterruptChecks() {}

    /** Throws if the current thread is interrupted, and preserves its interrupt status. */
    public static void checkInterrupted() throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("the task was interrupted");
        }
    }
}
