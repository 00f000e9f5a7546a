package workbook.actors.spi.remote;

import java.util.List;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;

/** Maps peers to connections. The runtime holds a lock during every call, so no method may block. */
public interface Associations {
    /** Sends {@code frame} on the connection to {@code peer}. Returns false if the frame was dropped. */
    boolean sendFrame(UniqueAddress peer, byte[] frame);

    /**
     * Records that a frame from {@code peer} arrived on {@code connection}. A connection always has the same peer. The
     * runtime may skip a call that has the same arguments as the previous one.
     */
    void onFrameReceived(Connection connection, UniqueAddress peer);

    /** Removes {@code connection} and returns the distinct addresses that no longer have a route. */
    List<Address> onConnectionClosed(Connection connection);
}
