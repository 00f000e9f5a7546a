package workbook.actors;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import workbook.actors.spi.remote.Associations;
import workbook.actors.spi.remote.UniqueAddress;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;

/**
 * Exercise 4.8, steps 4 and 5. Stores the routes: a route maps a peer (another actor system) to a connection. The
 * runtime holds a lock during every call. The registry never closes a connection.
 *
 * <ul>
 *   <li>Rule 21: sending never blocks. A frame is offered once, to one connection. After that connection closes, the
 *       next send reconnects.
 *   <li>Rule 22: frames to a peer use the newest connection that it opened, since it may be behind a firewall.
 * </ul>
 */
public final class AssociationRegistry implements Associations {
    private final Function<Address, Connection> connector;
    // @drop tables 4
    private final Map<UniqueAddress, Connection> routes = new LinkedHashMap<>();
    private final Map<Connection, Set<UniqueAddress>> peersByConnection = new LinkedHashMap<>();
    // @end

    /** {@code connector} opens a connection without blocking; the connection accepts frames immediately. */
    public AssociationRegistry(Function<Address, Connection> connector) {
        this.connector = connector;
    }

    /**
     * Uses the route for {@code peer}, or else the wildcard route for its address, whose key is
     * {@link UniqueAddress#ofAnyIncarnation}. If neither exists, connects and stores the connection as the wildcard
     * route. Never connects unless {@link UniqueAddress#isConnectable} is true.
     */
    @Override
    public boolean sendFrame(UniqueAddress peer, byte[] frame) {
        // @todo send 4 send a frame to a peer
        // @say Keep a map from peers to connections.
        UniqueAddress anyIncarnation = UniqueAddress.ofAnyIncarnation(peer.address());
        // @part choose
        Connection connection = routes.getOrDefault(peer, routes.get(anyIncarnation));
        // @end
        if (connection == null) {
            if (!peer.isConnectable()) {
                return false;
            }
            connection = connector.apply(peer.address());
            addRoute(anyIncarnation, connection);
        }
        // @part offer
        return connection.send(frame);
        // @end
        // @end
    }

    /**
     * Removes {@code connection} and the routes that still use it. Returns the addresses of the removed wildcard
     * routes, so an address whose route has moved to a newer connection is not returned.
     */
    @Override
    public List<Address> onConnectionClosed(Connection connection) {
        // @todo closed 4 remove a closed connection
        // @say One connection can be the route for several peers.
        List<Address> lost = new ArrayList<>();
        for (UniqueAddress peer : peersByConnection.getOrDefault(connection, Set.of())) {
            // @part drop-route
            boolean removed = routes.remove(peer, connection);
            // @end
            if (removed && peer.equals(UniqueAddress.ofAnyIncarnation(peer.address()))) {
                lost.add(peer.address());
            }
        }
        peersByConnection.remove(connection);
        return lost;
        // @end
    }

    /**
     * Updates the route for {@code peer} and the wildcard route for its address. A new {@code connection}, one that
     * this registry neither opened nor received a frame on, replaces both. A known one only fills a missing route.
     */
    @Override
    public void onFrameReceived(Connection connection, UniqueAddress peer) {
        // @todo record-peer 5 update the routes for a received frame
        // @say This is also called for late frames on an old connection.
        // @part is-new
        boolean isNew = !peersByConnection.containsKey(connection);
        // @end
        for (UniqueAddress routeKey : List.of(peer, UniqueAddress.ofAnyIncarnation(peer.address()))) {
            if (isNew || !routes.containsKey(routeKey)) {
                addRoute(routeKey, connection);
            }
        }
        // @end
    }
    // @drop route 4

    private void addRoute(UniqueAddress peer, Connection connection) {
        routes.put(peer, connection);
        peersByConnection
                .computeIfAbsent(connection, _ -> new LinkedHashSet<>())
                .add(peer);
    }
    // @end
}
