package workbook.dispatch.shutdown;

import java.time.Duration;
import workbook.dispatch.Dispatcher;

/** A dispatcher that can handle its pending events before it stops. Thread-safe. */
public interface DrainableDispatcher extends Dispatcher {
    /** Returns the number of accepted events whose handler has not returned or thrown yet. */
    int getPendingCount();

    /**
     * Rejects new events, waits until none is pending or {@code timeout} elapses, and then calls {@link #stop}. Returns
     * true if none is pending. A handler must not call this, because it would wait for itself.
     */
    boolean drainAndStop(Duration timeout) throws InterruptedException;
}
