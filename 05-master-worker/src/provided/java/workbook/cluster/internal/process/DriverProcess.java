package workbook.cluster.internal.process;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import workbook.actors.api.ActorRef;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.internal.code.ApplicationCode;
import workbook.cluster.internal.driver.ClusterRddBackend;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.driver.DriverSettings;
import workbook.cluster.internal.lineage.JobFiles;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.kit.RunFailedException;
import workbook.kit.net.Address;

/** Runs a driver on a {@link ClusterNode} and blocks until its job or action ends. */
public final class DriverProcess {
    private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(3);

    private DriverProcess() {}

    /**
     * Returns when the output is committed. An interrupt cancels the job, unless the commit has started.
     *
     * @param minExecutors the number of executors that must register before the first task starts
     */
    public static void run(
            ClusterNode node, List<Address> masters, int minExecutors, JobFiles job, Consumer<DriverEvent> listener)
            throws InterruptedException {
        CompletableFuture<Optional<RuntimeException>> result = new CompletableFuture<>();
        node.onFailure(cause -> result.complete(Optional.of(cause)));
        DriverSettings settings = createSettings(node, masters, minExecutors);
        Consumer<DriverEvent> completingListener = listener.andThen(event -> {
            if (event instanceof DriverEvent.JobFinished finished) {
                result.complete(finished.failure());
            }
        });
        ActorRef driver = node.getSystem()
                .actorOf(
                        ClusterComponentFactory.createDriverProps(settings, job, node.getHost(), completingListener),
                        Driver.NAME);
        try {
            Optional<RuntimeException> failure = result.get();
            if (failure.isPresent()) {
                throw failure.get();
            }
        } catch (InterruptedException interrupt) {
            driver.tell(new Driver.CancelJob());
            Optional<RuntimeException> timeoutFailure =
                    Optional.of(new RunFailedException("timed out waiting for the driver to cancel the job"));
            if (result.completeOnTimeout(timeoutFailure, CANCEL_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .join()
                    .isPresent()) {
                throw interrupt;
            }
        } catch (ExecutionException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Starts the driver of an application. The caller closes the returned backend before {@code node}. */
    public static ClusterRddBackend startApplication(
            ClusterNode node,
            List<Address> masters,
            int minExecutors,
            ApplicationCode code,
            Consumer<DriverEvent> listener) {
        ClusterRddBackend backend = new ClusterRddBackend(
                code,
                createSettings(node, masters, minExecutors),
                ClusterComponentFactory.createSchedulers(),
                node.getHost(),
                node.getSystem(),
                DriverProcess::awaitCompletion,
                listener);
        node.onFailure(backend::reportDriverEnd);
        return backend;
    }

    private static boolean awaitCompletion(CompletableFuture<?> future) throws InterruptedException {
        try {
            future.get();
            return true;
        } catch (ExecutionException impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static DriverSettings createSettings(ClusterNode node, List<Address> masters, int minExecutors) {
        AppId app = new AppId(node.getAddress(), node.getIncarnation());
        return new DriverSettings(masters, app, minExecutors, TransferSettings.DEFAULT);
    }
}
