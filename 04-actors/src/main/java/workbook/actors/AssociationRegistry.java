package workbook.actors;

import java.util.List;
import java.util.function.Function;
import workbook.actors.spi.remote.Associations;
import workbook.actors.spi.remote.UniqueAddress;
import workbook.kit.Todo;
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
        // TODO 4.8, step 4: Keep a map from peers to connections. About 18 lines.
        throw new Todo("4.8", "send a frame to a peer");
    }

    /**
     * Removes {@code connection} and the routes that still use it. Returns the addresses of the removed wildcard
     * routes, so an address whose route has moved to a newer connection is not returned.
     */
    @Override
    public List<Address> onConnectionClosed(Connection connection) {
        // TODO 4.8, step 4: One connection can be the route for several peers. About 9 lines.
        throw new Todo("4.8", "remove a closed connection");
    }

    /**
     * Updates the route for {@code peer} and the wildcard route for its address. A new {@code connection}, one that
     * this registry neither opened nor received a frame on, replaces both. A known one only fills a missing route.
     */
    @Override
    public void onFrameReceived(Connection connection, UniqueAddress peer) {
        // TODO 4.8, step 5: This is also called for late frames on an old connection. About 6 lines.
        throw new Todo("4.8", "update the routes for a received frame");
    }
}
