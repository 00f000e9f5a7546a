package workbook.integrations.pekko;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.InternalActorRef;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.SystemEvent;
import workbook.integrations.pekko.artery.PekkoAddresses;
import workbook.kit.net.Address;

/** Wraps a Pekko {@code ActorSystem}. Thread-safe. */
final class PekkoSystem extends PekkoActorRefFactory implements ActorSystem {
    private final ExtendedActorSystem system;
    private final boolean bound;

    PekkoSystem(ExtendedActorSystem system, AdapterContext adapterContext, boolean bound) {
        super(system, adapterContext);
        this.system = system;
        this.bound = bound;
        EventStreamAdapter.start(system, adapterContext.listeners());
    }

    @Override
    protected ActorPath getBasePath() {
        return PekkoPaths.fromPekko(system.guardian().path());
    }

    /** Stops {@code actor} directly. Pekko's {@code stop} goes through the guardian, so more messages could run. */
    @Override
    public void stop(ActorRef actor) {
        ((InternalActorRef) PekkoRef.unwrapLocal(actor)).stop();
    }

    @Override
    public String getName() {
        return system.name();
    }

    @Override
    public Optional<Address> getAddress() {
        return bound ? PekkoAddresses.fromPekko(system.provider().getDefaultAddress()) : Optional.empty();
    }

    @Override
    public void addEventListener(Consumer<SystemEvent> listener) {
        adapterContext.listeners().addListener(listener);
    }

    @Override
    public CompletableFuture<Void> terminate() {
        var _ = system.terminate();
        return system.getWhenTerminated().thenRun(() -> {}).toCompletableFuture();
    }
}
