package workbook.actors.internal.remote;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import workbook.actors.internal.RuntimeComponentFactory;
import workbook.actors.spi.remote.Associations;
import workbook.actors.spi.remote.UniqueAddress;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;

/** Tracks a system's open connections, and synchronizes access to {@link Associations}. Thread-safe. */
final class ConnectionManager {
    private final Associations associations;

    /** The peer of each connection, or empty until its first frame arrives. */
    private final Map<Connection, Optional<UniqueAddress>> openConnections = new LinkedHashMap<>();

    private boolean closed;

    ConnectionManager(RuntimeComponentFactory factory, Function<Address, Connection> connector) {
        associations = factory.createAssociations(address -> {
            Connection connection = connector.apply(address);
            openConnections.put(connection, Optional.empty());
            return connection;
        });
    }

    synchronized boolean sendFrame(UniqueAddress peer, byte[] frame) {
        return !closed && associations.sendFrame(peer, frame);
    }

    /** Records {@code peer} for {@code connection}. An exception makes the caller close the connection. */
    synchronized void onFrameReceived(Connection connection, UniqueAddress peer) {
        if (closed) {
            throw new IllegalStateException("the system has terminated");
        }
        Optional<UniqueAddress> previous = openConnections.put(connection, Optional.of(peer));
        if (previous != null && !previous.orElse(peer).equals(peer)) {
            throw new IllegalArgumentException("one connection received frames from two systems");
        }
        associations.onFrameReceived(connection, peer);
    }

    /** Removes {@code connection} and returns the addresses that no longer have a route. */
    synchronized List<Address> onConnectionClosed(Connection connection) {
        return openConnections.remove(connection) == null ? List.of() : associations.onConnectionClosed(connection);
    }

    synchronized void close() {
        closed = true;
        List<Connection> connections = List.copyOf(openConnections.keySet());
        openConnections.clear();
        connections.forEach(Connection::close);
    }
}
