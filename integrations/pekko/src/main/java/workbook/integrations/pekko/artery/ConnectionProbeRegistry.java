package workbook.integrations.pekko.artery;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import workbook.actors.api.SystemEvent;
import workbook.kit.net.Address;

/**
 * Publishes {@link SystemEvent.Disassociated} events. Artery reconnects without reporting failures, so this class
 * starts a {@link ConnectionProbe} for each destination address. Thread-safe.
 */
final class ConnectionProbeRegistry {
    private final Executor io;
    private final Supplier<ConnectionProbe> probeFactory;
    private final Consumer<SystemEvent> eventListener;
    private final Map<Address, ConnectionProbe> probes = new HashMap<>();
    private boolean closed;

    ConnectionProbeRegistry(Executor io, Supplier<ConnectionProbe> probeFactory, Consumer<SystemEvent> eventListener) {
        this.io = io;
        this.probeFactory = probeFactory;
        this.eventListener = eventListener;
    }

    /** Starts a probe for {@code peer}, unless one is running or this registry is closed. */
    synchronized void startProbe(Address peer) {
        if (closed || probes.containsKey(peer)) {
            return;
        }
        ConnectionProbe probe = probeFactory.get();
        probes.put(peer, probe);
        io.execute(() -> {
            String reason = probe.awaitDisconnect(peer);
            if (removeProbe(peer)) {
                eventListener.accept(new SystemEvent.Disassociated(peer, reason));
            }
        });
    }

    synchronized void closeAll() {
        closed = true;
        probes.values().forEach(ConnectionProbe::close);
    }

    /** Removes the probe for {@code peer}, and returns whether this registry is still open. */
    private synchronized boolean removeProbe(Address peer) {
        probes.remove(peer);
        return !closed;
    }
}
