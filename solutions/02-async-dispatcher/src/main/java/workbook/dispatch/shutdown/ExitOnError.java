package workbook.dispatch.shutdown;

import java.util.function.Consumer;
import workbook.dispatch.ErrorPolicy;
import workbook.dispatch.Event;

/** Exercise 2.5: Hadoop's error policy, in which any error is fatal. It is called on the dispatcher's thread. */
public final class ExitOnError implements ErrorPolicy {
    private final Consumer<Throwable> exit;

    /**
     * Makes the policy.
     *
     * @param exit stands for {@code System.exit}: it runs the shutdown hooks and waits for them, and one of those waits
     *     for the dispatcher's thread to end
     */
    public ExitOnError(Consumer<Throwable> exit) {
        this.exit = exit;
    }

    /** Stops the dispatcher and has {@code exit} called once with the error. Returns without waiting for it. */
    @Override
    public ErrorAction onError(Event<?> event, Throwable error) {
        // @todo exit 4 exit without a deadlock
        // @say Which thread may call exit, if exit waits for this one?
        new Thread(() -> exit.accept(error), "dispatcher-exit").start();
        return ErrorAction.STOP;
        // @end
    }
}
