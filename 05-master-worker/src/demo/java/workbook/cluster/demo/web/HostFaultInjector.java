package workbook.cluster.demo.web;

import static java.time.Duration.ofMillis;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.kit.host.DelegatingHost;
import workbook.kit.host.Host;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;
import workbook.kit.net.Network;
import workbook.kit.sim.Fault;

/** Applies the simulator's fault kinds to a real host. Thread-safe. */
final class HostFaultInjector implements Network {
    /** Added to each read, write and task of a worker, so that a job on a small file lasts long enough to watch. */
    private static final Duration IO_DELAY = ofMillis(500);

    private final RealHost realHost;
    private final Map<Connection, Connection> wrappers = new ConcurrentHashMap<>();
    private volatile Set<Fault.Kind> faults = Set.of();

    HostFaultInjector(RealHost realHost) {
        this.realHost = realHost;
    }

    Host createHost() {
        return new DelegatingHost(realHost, realHost.executor(), this::executeDelayed, this);
    }

    void setActiveFaults(Set<Fault.Kind> activeFaults) {
        faults = Set.copyOf(activeFaults);
        if (faults.contains(Fault.Kind.PAUSE)) {
            realHost.pause();
        } else {
            realHost.resume();
        }
    }

    @Override
    public Address listen(Address address, FrameListener listener) {
        return realHost.network().listen(address, wrapListener(listener));
    }

    @Override
    public Connection connect(Address address, FrameListener listener) {
        return wrapConnection(realHost.network().connect(address, wrapListener(listener)));
    }

    private void executeDelayed(Runnable task) {
        int delayFactor = faults.contains(Fault.Kind.SLOW)
                ? ClusterController.SLOWDOWN_FACTOR
                : realHost.name().startsWith(ClusterProtocol.WORKER) ? 1 : 0;
        realHost.scheduler()
                .schedule(
                        IO_DELAY.multipliedBy(delayFactor), () -> realHost.io().execute(task));
    }

    private FrameListener wrapListener(FrameListener listener) {
        return new FrameListener() {
            @Override
            public void onFrame(Connection from, byte[] frame) {
                if (!faults.contains(Fault.Kind.PARTITION)) {
                    listener.onFrame(wrapConnection(from), frame);
                }
            }

            @Override
            public void onClosed(Connection connection, String reason) {
                listener.onClosed(wrapConnection(connection), reason);
                wrappers.remove(connection);
            }
        };
    }

    /** Returns the same wrapper for each call with {@code connection}, because callers compare by identity. */
    private Connection wrapConnection(Connection connection) {
        return wrappers.computeIfAbsent(connection, delegate -> new Connection() {
            @Override
            public boolean send(byte[] frame) {
                boolean dropped = faults.contains(Fault.Kind.LOSS)
                        && ThreadLocalRandom.current().nextInt(100) < ClusterController.LOSS_PERCENT;
                return dropped || faults.contains(Fault.Kind.PARTITION) || delegate.send(frame);
            }

            @Override
            public void close() {
                delegate.close();
            }
        });
    }
}
