package workbook.cluster.internal.driver;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.cluster.internal.code.ApplicationCode;
import workbook.cluster.internal.lineage.AbstractRddBackend;
import workbook.cluster.internal.lineage.ActionJob;
import workbook.cluster.internal.lineage.ApplicationState;
import workbook.kit.RunFailedException;
import workbook.kit.host.Host;
import workbook.rdd.spi.Rdd;

/** Runs an application's actions through a {@link Driver} actor, on real nodes or in the simulator. Thread-safe. */
public final class ClusterRddBackend extends AbstractRddBackend {
    /** Waits for the driver: by blocking on real threads, and by running steps in the simulator. */
    @FunctionalInterface
    public interface DriverWaiter {
        /** Returns whether {@code future} completed. It need not, if the waiter has a timeout of its own. */
        boolean awaitCompletion(CompletableFuture<?> future) throws InterruptedException;
    }

    private final DriverWaiter waiter;
    private final CompletableFuture<Optional<RuntimeException>> driverEnd = new CompletableFuture<>();
    private final ActorRef driver;
    private volatile CompletableFuture<Optional<RuntimeException>> actionEnd = new CompletableFuture<>();
    private volatile boolean stopRequested;

    /** Starts the driver actor in {@code system}. */
    public ClusterRddBackend(
            ApplicationCode code,
            DriverSettings settings,
            Schedulers schedulers,
            Host host,
            ActorSystem system,
            DriverWaiter waiter,
            Consumer<DriverEvent> listener) {
        super(new ApplicationState(code, settings.app().toString()));
        this.waiter = waiter;
        Consumer<DriverEvent> completingListener = listener.andThen(event -> {
            if (event instanceof DriverEvent.JobFinished finished) {
                reportDriverEnd(
                        finished.failure().orElseGet(() -> new RunFailedException("the application has ended")));
            }
        });
        this.driver = system.actorOf(
                Driver.createProps(settings, getApplication(), schedulers, host, completingListener), Driver.NAME);
    }

    /** Makes the running action and all later ones throw {@code cause}, because the driver no longer runs. */
    public void reportDriverEnd(RuntimeException cause) {
        driverEnd.complete(Optional.of(cause));
        actionEnd.complete(driverEnd.join());
    }

    /**
     * Starts an action like {@link #runAction}, for a caller that cannot block. The driver actor calls {@code handler}.
     * No other action may run until the returned future completes.
     */
    public <T> CompletableFuture<Void> startAction(
            String action, Rdd<T> rdd, List<Integer> partitions, ResultHandler<T> handler) {
        ActionJob job = new ActionJob(action, rdd, partitions, getApplication());
        return submitJob(job).thenAccept(failure -> {
            if (failure.isPresent()) {
                throw failure.get();
            }
            job.readResults(handler);
        });
    }

    @Override
    protected void runJob(ActionJob job) throws InterruptedException {
        CompletableFuture<Optional<RuntimeException>> result = submitJob(job);
        try {
            if (!waiter.awaitCompletion(result)) {
                throw new RunFailedException(job.getAction() + " timed out");
            }
        } finally {
            // The job still runs, so the driver could not accept another action.
            if (!result.isDone()) {
                var _ = stopApplication();
            }
        }
        Optional<RuntimeException> failure = result.join();
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    /** Asks the driver to end the application, and returns a future that completes when it has notified the master. */
    public CompletableFuture<?> stopApplication() {
        driver.tell(new Driver.StopApplication());
        stopRequested = true;
        return driverEnd;
    }

    @Override
    public void close() {
        boolean wasInterrupted = Thread.interrupted();
        try {
            waiter.awaitCompletion(stopApplication());
        } catch (InterruptedException e) {
            wasInterrupted = true;
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private CompletableFuture<Optional<RuntimeException>> submitJob(ActionJob job) {
        CompletableFuture<Optional<RuntimeException>> result = new CompletableFuture<>();
        // Set before driverEnd is read, so that either this method or reportDriverEnd completes it.
        actionEnd = result;
        if (driverEnd.isDone()) {
            result.complete(driverEnd.join());
        } else if (stopRequested) {
            result.complete(Optional.of(new RunFailedException("the application has ended")));
        } else {
            driver.tell(new Driver.RunAction(job, result));
        }
        return result;
    }
}
