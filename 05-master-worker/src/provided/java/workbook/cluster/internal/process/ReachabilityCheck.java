package workbook.cluster.internal.process;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.List;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.kit.net.Address;
import workbook.kit.net.TcpNetwork;
import workbook.kit.spi.ClusterRoles;

/** Checks whether other nodes can connect to a worker. Blocks on DNS, so it must not be called in an actor. */
final class ReachabilityCheck {
    private ReachabilityCheck() {}

    /** Returns whether {@code worker} has a loopback address while one of {@code masters} is on another machine. */
    static boolean isUnreachable(ClusterRoles.Endpoint worker, List<Address> masters) {
        boolean onLoopback = worker.advertisedHost().isPresent()
                ? ClusterProtocol.isLoopback(AdvertisedAddress.of(worker).host())
                : TcpNetwork.isLoopback(worker.host());
        return onLoopback && masters.stream().anyMatch(ReachabilityCheck::isRemoteHost);
    }

    private static boolean isRemoteHost(Address master) {
        try {
            InetAddress host = InetAddress.getByName(master.host());
            return !host.isLoopbackAddress()
                    && !host.isAnyLocalAddress()
                    && NetworkInterface.getByInetAddress(host) == null;
        } catch (IOException unknown) {
            // A local host name would have resolved.
            return true;
        }
    }
}
