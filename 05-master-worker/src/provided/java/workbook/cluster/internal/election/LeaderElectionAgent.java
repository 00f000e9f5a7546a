package workbook.cluster.internal.election;

import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import workbook.kit.InvalidInputException;
import workbook.kit.zookeeper.ZooKeeperSettings;

/**
 * One master's participation in leader election. A single thread alternates between {@link #acquireLeadership} and
 * {@link #renewLeaseUntilLost}.
 */
public interface LeaderElectionAgent extends AutoCloseable {
    /** Implemented in {@code integrations/zookeeper}, which is loaded only on demand. */
    interface Provider {
        /**
         * Connects to {@code ensemble} without entering the election.
         *
         * @param token the cluster's join token; if present, it is required to read or modify the stored data
         * @param logger receives log lines, on any thread
         * @throws InvalidInputException if ZooKeeper does not respond, or its data belongs to another cluster
         */
        LeaderElectionAgent open(ZooKeeperSettings ensemble, Optional<String> token, Consumer<String> logger)
                throws InterruptedException;
    }

    static Provider loadProvider() {
        return ServiceLoader.load(Provider.class, Provider.class.getClassLoader())
                .findFirst()
                .orElseThrow(() ->
                        new InvalidInputException("--zookeeper needs integrations/zookeeper, which is not loaded"));
    }

    /** Enters the election and blocks, without a timeout, until this master is the leader. */
    LeadershipGrant acquireLeadership() throws InterruptedException;

    /** Renews the current lease until a renewal fails. Then leaves the election and returns the reason. */
    String renewLeaseUntilLost() throws InterruptedException;

    /** Leaves the election permanently, so that another master can be elected immediately. */
    @Override
    void close();
}
