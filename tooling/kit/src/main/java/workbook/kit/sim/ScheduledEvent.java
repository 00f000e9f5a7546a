package workbook.kit.sim;

import workbook.kit.time.Cancellable;

/** An event that is due at a virtual time. Running it is one simulation step. */
abstract class ScheduledEvent implements Cancellable {
    long dueNanos;
    long sequence;
    boolean cancelled;

    abstract void run();

    /** Returns a key; events with the same key keep their relative order when a paused node resumes. */
    Object getOrderingKey() {
        return this;
    }

    @Override
    public final void cancel() {
        cancelled = true;
    }

    static ScheduledEvent of(Runnable action) {
        return new ScheduledEvent() {
            @Override
            void run() {
                action.run();
            }
        };
    }
}
