package workbook.kit.sim;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.net.CloseReasons;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;
import workbook.kit.net.Network;

/** The listening ports and connections of one simulated process. The host of an address is a node name. */
final class SimNetwork implements Network {
    /** The retransmission interval for opening or closing a connection during a partition. */
    static final long RETRY_INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

    private static final int MAX_CONNECT_ATTEMPTS = 10;
    private static final int FIRST_EPHEMERAL_PORT = 49_152;
    private static final Set<String> LOCAL_HOST_NAMES = Set.of("localhost", "127.0.0.1", "0.0.0.0");

    private final SimContext context;
    private final SimHost host;
    private final Map<Integer, FrameListener> listenersByPort = new HashMap<>();
    private final Set<SimConnection> connections = new LinkedHashSet<>();

    SimNetwork(SimContext context, SimHost host) {
        this.context = context;
        this.host = host;
    }

    @Override
    public Address listen(Address address, FrameListener listener) {
        if (!resolveNodeName(address).equals(host.name())) {
            throw new InvalidInputException("cannot listen on " + address + ": this node's address is " + host.name());
        }
        // Include the start count, so that a restarted process gets a different ephemeral port.
        int port = address.port() != 0
                ? address.port()
                : FIRST_EPHEMERAL_PORT + host.getNode().getStartCount() % 1000 * 16 + listenersByPort.size();
        if (listenersByPort.putIfAbsent(port, listener) != null) {
            throw new InvalidInputException("cannot listen on " + address + ": the port is in use");
        }
        return new Address(host.name(), port);
    }

    @Override
    public Connection connect(Address address, FrameListener listener) {
        context.checkThread();
        SimConnection connection = openConnection(resolveNodeName(address), listener);
        context.eventQueue.scheduleAfter(
                connection.sampleLatency(), () -> attemptConnect(connection, address, MAX_CONNECT_ATTEMPTS));
        return connection;
    }

    /** Closes the sockets of a terminated process, as an operating system does. Reachable peers are notified. */
    void abortAllConnections() {
        List.copyOf(connections).forEach(SimConnection::abort);
    }

    void removeConnection(SimConnection connection) {
        connections.remove(connection);
    }

    private void attemptConnect(SimConnection connection, Address address, int attemptsLeft) {
        if (!host.isAlive()) {
            return;
        }
        String name = resolveNodeName(address);
        if (context.faultInjector.isPartitioned(host.name(), name)
                || context.faultInjector.isPartitioned(name, host.name())) {
            if (attemptsLeft == 0) {
                connection.scheduleClose(CloseReasons.TIMED_OUT, 0);
            } else {
                context.eventQueue.scheduleAfter(
                        RETRY_INTERVAL_NANOS, () -> attemptConnect(connection, address, attemptsLeft - 1));
            }
            return;
        }
        SimNode target = context.nodes.get(name);
        SimHost process = target == null ? null : target.getProcess();
        FrameListener listener =
                process == null ? null : process.getSimNetwork().listenersByPort.get(address.port());
        if (process == null || listener == null) {
            connection.scheduleClose(CloseReasons.CANNOT_CONNECT, connection.sampleLatency());
        } else {
            connection.connectTo(process.getSimNetwork().openConnection(host.name(), listener));
        }
    }

    private SimConnection openConnection(String peer, FrameListener listener) {
        SimConnection connection =
                new SimConnection(context, host, context.transport.getLink(host.name(), peer), listener);
        connections.add(connection);
        return connection;
    }

    private String resolveNodeName(Address address) {
        return LOCAL_HOST_NAMES.contains(address.host()) ? host.name() : address.host();
    }
}
