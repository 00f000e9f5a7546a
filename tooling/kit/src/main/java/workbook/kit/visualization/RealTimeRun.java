package workbook.kit.visualization;

import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import workbook.kit.RunFailedException;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceLog;

/**
 * A run on real threads or processes, which cannot be stepped. Their events are buffered, and each step passes one
 * event to the listener. Recording is thread-safe; other calls require external synchronization.
 */
public abstract class RealTimeRun implements VisualizationRun {
    private static final int MAX_PENDING_EVENTS = 100_000;

    protected final Clock clock = Clock.createSystemClock();
    private final BlockingQueue<TraceEvent> pendingEvents = new LinkedBlockingQueue<>(MAX_PENDING_EVENTS);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final TraceLog log = createLog(pendingEvents, clock, failure);
    private final Consumer<TraceEvent> listener;
    private MonotonicTime displayedTime = MonotonicTime.START;

    protected RealTimeRun(Consumer<TraceEvent> listener) {
        this.listener = listener;
    }

    @Override
    public final MonotonicTime now() {
        return displayedTime;
    }

    @Override
    public final boolean runStep(MonotonicTime deadline) {
        if (failure.get() instanceof Error error) {
            throw error;
        } else if (failure.get() instanceof RuntimeException exception) {
            throw exception;
        }
        if (pendingEvents.isEmpty()) {
            pollForEvents();
        }
        MonotonicTime currentTime = clock.now();
        TraceEvent next = pendingEvents.peek();
        if (next == null || next.time().isAfter(deadline)) {
            advanceTo(currentTime.isAfter(deadline) ? deadline : currentTime);
            return false;
        }
        advanceTo(next.time());
        listener.accept(pendingEvents.remove());
        return true;
    }

    @Override
    public final boolean isReplayable() {
        return false;
    }

    /** Makes the next step throw {@code cause}, which must be unchecked. Thread-safe. */
    public final void reportFailure(Throwable cause) {
        failure.compareAndSet(null, cause);
    }

    /** Called when the event buffer is empty. Override it if the run must poll for its events. */
    protected void pollForEvents() {}

    protected final Trace getTrace(String node) {
        return log.createTrace(node);
    }

    protected final boolean isDrained() {
        return pendingEvents.isEmpty();
    }

    private static TraceLog createLog(
            Queue<TraceEvent> pendingEvents, Clock clock, AtomicReference<@Nullable Throwable> failure) {
        TraceLog log = new TraceLog(clock, 1);
        log.addListener(event -> {
            if (!pendingEvents.offer(event)) {
                failure.compareAndSet(
                        null, new RunFailedException("The event buffer overflowed: the page reads too slowly."));
            }
        });
        return log;
    }

    private void advanceTo(MonotonicTime time) {
        displayedTime = time.isAfter(displayedTime) ? time : displayedTime;
    }
}
