package workbook.dispatch.shutdown;

import java.util.function.Consumer;
import workbook.dispatch.ErrorPolicy;
import workbook.dispatch.Event;
import workbook.kit.Todo;

/** Exercise 2.5: Hadoop's error policy, in which every error is fatal. Called on the dispatcher thread. */
public final class ExitOnError implements ErrorPolicy {
    private final Consumer<Throwable> exit;

    /**
     * Creates the policy.
     *
     * @param exit replaces {@code System.exit}: it runs the shutdown hooks and waits for them, and one hook waits for
     *     the dispatcher thread to terminate
     */
    public ExitOnError(Consumer<Throwable> exit) {
        this.exit = exit;
    }

    /** Stops the dispatcher and causes one call of {@code exit} with {@code error}. Does not wait for that call. */
    @Override
    public ErrorAction onError(Event<?> event, Throwable error) {
        // TODO 2.5, step 4: Which thread may call exit, if exit waits for this one? About 2 lines.
        throw new Todo("2.5", "exit without a deadlock");
    }
}
