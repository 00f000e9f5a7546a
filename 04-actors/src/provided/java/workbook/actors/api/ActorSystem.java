package workbook.actors.api;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import workbook.kit.net.Address;

/** The actors of one node. Thread-safe and non-blocking. */
public interface ActorSystem extends ActorRefFactory {
    String getName();

    /** Returns the advertised address with the bound port, or empty if this system does not listen. */
    Optional<Address> getAddress();

    /** Calls {@code listener} for every later event, on the publishing thread. {@code listener} must not block. */
    void addEventListener(Consumer<SystemEvent> listener);

    /** Stops every actor, then flushes and closes the connections. Does not close the host. */
    CompletableFuture<Void> terminate();
}
