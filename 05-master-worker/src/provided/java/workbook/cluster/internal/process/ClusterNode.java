package workbook.cluster.internal.process;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.SystemEvent;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.TerminalText;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.kit.net.TcpNetwork;
import workbook.kit.spi.ClusterRoles;
import workbook.kit.storage.Storage;

/** A cluster node outside the simulator, with its threads, socket and actor system. Thread-safe. */
public final class ClusterNode implements AutoCloseable {
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(3);
    private static final DateTimeFormatter INCARNATION_FORMAT =
            DateTimeFormatter.ofPattern("yyyyMMddHHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final RealHost host;
    private final ActorSystem system;
    private final long incarnation = Long.parseLong(INCARNATION_FORMAT.format(Instant.now()));
    private final CompletableFuture<RuntimeException> failure = new CompletableFuture<>();

    private ClusterNode(RealHost host, ActorSystem system) {
        this.host = host;
        this.system = system;
        system.addEventListener(this::failOnTopLevelActorFailure);
    }

    /**
     * Starts a node that listens on {@code port}, or on any free port if it is 0.
     *
     * @throws InvalidInputException if {@code endpoint} is invalid or cannot be bound
     */
    public static ClusterNode start(String name, ClusterRoles.Endpoint endpoint, int port, Storage storage) {
        if (endpoint.token().isEmpty() && !TcpNetwork.isLoopback(endpoint.host())) {
            throw new InvalidInputException("other machines can reach " + TerminalText.escapeLine(endpoint.host())
                    + ", so pass the master's join token with --token");
        }
        ActorSystemSettings settings = ClusterComponentFactory.createSystemSettings()
                .withBindAddress(new Address(endpoint.host(), port))
                .withAdvertisedAddress(AdvertisedAddress.of(endpoint));
        RealHost host = RealHost.builder(name)
                .storage(storage)
                .token(endpoint.token().orElse(null))
                .start();
        try {
            return new ClusterNode(host, ActorEngine.forName(endpoint.engine()).start(host, settings));
        } catch (RuntimeException | Error e) {
            host.close();
            throw e;
        }
    }

    public RealHost getHost() {
        return host;
    }

    public ActorSystem getSystem() {
        return system;
    }

    /** Returns the advertised address. */
    public Address getAddress() {
        return system.getAddress().orElseThrow();
    }

    /** Returns the start time as decimal digits. It orders incarnations, and is never used to compute a duration. */
    public long getIncarnation() {
        return incarnation;
    }

    /** Makes {@link #runUntilFailure} throw {@code cause}, unless a failure was already reported. */
    public void reportFailure(RuntimeException cause) {
        failure.complete(cause);
    }

    /** Calls {@code listener} when the node fails, or immediately if it has already failed. */
    public void onFailure(Consumer<RuntimeException> listener) {
        var _ = failure.thenAccept(listener);
    }

    /** Waits until the node fails or the thread is interrupted. */
    public void runUntilFailure() throws InterruptedException {
        try {
            throw failure.get();
        } catch (ExecutionException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Stops the actors, waiting up to {@code SHUTDOWN_TIMEOUT} for their last messages, and then the threads. */
    @Override
    public void close() {
        host.resume();
        system.terminate()
                .copy()
                .completeOnTimeout(null, SHUTDOWN_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        host.close();
    }

    /** Fails the node, because supervision would restart a master or a worker with empty state and the same id. */
    private void failOnTopLevelActorFailure(SystemEvent event) {
        if (event instanceof SystemEvent.ActorFailed failed
                && failed.actor().names().size() == 2) {
            reportActorFailure(failed.actor().name(), failed.cause());
        }
    }

    void reportActorFailure(String actorName, Throwable cause) {
        String message = "the " + actorName + " failed: " + TerminalText.escapeLine(cause.toString());
        reportFailure(new RunFailedException(message, cause));
    }
}
