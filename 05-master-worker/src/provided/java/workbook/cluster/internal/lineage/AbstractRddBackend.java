package workbook.cluster.internal.lineage;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import workbook.kit.RunFailedException;
import workbook.kit.Todo;
import workbook.rdd.spi.ActionFailedException;
import workbook.rdd.spi.Rdd;
import workbook.rdd.spi.RddBackend;

/** Runs an application's actions one at a time. A subclass schedules the tasks of each. Thread-safe. */
public abstract class AbstractRddBackend implements RddBackend, AutoCloseable {
    private final ApplicationState application;
    private final AtomicInteger nextId = new AtomicInteger();

    protected AbstractRddBackend(ApplicationState application) {
        this.application = application;
    }

    @Override
    public final int createId() {
        return nextId.getAndIncrement();
    }

    @Override
    public final synchronized <T> void runAction(
            String action, Rdd<T> rdd, List<Integer> partitions, ResultHandler<T> handler) {
        if (partitions.isEmpty()) {
            return;
        }
        ActionJob job = new ActionJob(action, rdd, partitions, application);
        try {
            runJob(job);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunFailedException(action + " was interrupted", e);
        } catch (ActionFailedException e) {
            if (e.getCause() instanceof Todo todo) {
                throw todo;
            }
            // A new exception has the caller's stack trace, which shows the action's line in the program.
            throw new ActionFailedException(String.valueOf(e.getMessage()), e.getCause());
        }
        job.readResults(handler);
    }

    protected final ApplicationState getApplication() {
        return application;
    }

    /** Returns when {@code job} has committed its output, or throws the exception for the action's caller. */
    protected abstract void runJob(ActionJob job) throws InterruptedException;

    /** Ends the application, and releases its executors and files. */
    @Override
    public abstract void close();
}
