package workbook.integrations.zookeeper;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.BackgroundCallback;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import workbook.cluster.api.protocol.Term;
import workbook.cluster.internal.election.LeaderElectionAgent;
import workbook.cluster.internal.election.LeadershipGrant;
import workbook.cluster.internal.election.Lease;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.TerminalText;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;
import workbook.kit.zookeeper.ZooKeeperSettings;

/**
 * Leader election with Curator's {@link LeaderLatch}: each master creates an ephemeral sequential znode, and the master
 * with the oldest one is the leader. The latch's result can be stale, so the leader also begins a term and then relies
 * on fencing checks: that its latch node still exists, and that no later term has begun. Not thread-safe.
 */
public final class ZooKeeperElection implements LeaderElectionAgent {
    /** The service provider that the {@code master} command loads. */
    public static final class ElectionProvider implements Provider {
        @Override
        public LeaderElectionAgent open(ZooKeeperSettings settings, Optional<String> token, Consumer<String> logger)
                throws InterruptedException {
            CuratorFramework client = CuratorClientFactory.createClient(settings, token);
            try {
                ZNodeLayout layout = new ZNodeLayout(client, settings, token.isPresent());
                layout.createMissingNodes();
                // Fail at startup if the store is corrupt, rather than during a failover.
                layout.readMembers();
                logConnectionEvents(client, settings, logger);
                return new ZooKeeperElection(client, layout, Clock.createSystemClock());
            } catch (InterruptedException | RuntimeException e) {
                client.close();
                throw e;
            } catch (Exception e) {
                client.close();
                throw new InvalidInputException(
                        TerminalText.escapeLine("cannot use ZooKeeper at " + settings + ": " + e.getMessage()), e);
            }
        }

        private static void logConnectionEvents(
                CuratorFramework client, ZooKeeperSettings settings, Consumer<String> logger) {
            Duration granted = getSessionTimeout(client);
            if (!granted.equals(settings.sessionTimeout())) {
                logger.accept("ZooKeeper changed the session timeout from "
                        + settings.sessionTimeout().toMillis() + " ms to " + granted.toMillis() + " ms");
            }
            client.getConnectionStateListenable().addListener((_, state) -> {
                if (state == ConnectionState.SUSPENDED) {
                    logger.accept("Lost the connection to ZooKeeper at " + settings.formatServers() + "; reconnecting");
                } else if (state == ConnectionState.RECONNECTED) {
                    logger.accept("Reconnected to ZooKeeper");
                }
            });
        }
    }

    private record ActiveTerm(Lease lease, Duration renewalInterval, List<CuratorOp> fence) {}

    private static final Duration MAX_RENEWAL_INTERVAL = Duration.ofSeconds(1);
    private static final Set<Code> FENCED_OUT = Set.of(Code.NONODE, Code.BADVERSION);
    private static final Set<Code> DISCONNECTED =
            Set.of(Code.CONNECTIONLOSS, Code.OPERATIONTIMEOUT, Code.SESSIONEXPIRED, Code.SESSIONMOVED);

    private final CuratorFramework client;
    private final ZNodeLayout layout;
    private final Clock clock;
    private @Nullable LeaderLatch latch;
    private @Nullable ActiveTerm currentTerm;

    ZooKeeperElection(CuratorFramework client, ZNodeLayout layout, Clock clock) {
        this.client = client;
        this.layout = layout;
        this.clock = clock;
    }

    @Override
    public LeadershipGrant acquireLeadership() throws InterruptedException {
        while (true) {
            try {
                return beginTerm(awaitLatchLeadership());
            } catch (KeeperException e) {
                if (!FENCED_OUT.contains(e.code()) && !DISCONNECTED.contains(e.code())) {
                    throw createElectionError(e);
                }
                releaseLeadership();
            } catch (InterruptedException | RuntimeException e) {
                throw e;
            } catch (Exception e) {
                throw createElectionError(e);
            }
        }
    }

    @Override
    public String renewLeaseUntilLost() throws InterruptedException {
        ActiveTerm term = requireNonNull(currentTerm, "acquireLeadership must be called first");
        CountDownLatch leadershipLost = new CountDownLatch(1);
        while (term.lease().isValid()) {
            renewLease(term, leadershipLost);
            long waitNanos = Math.min(
                    term.renewalInterval().toNanos(),
                    term.lease().getRemainingTime().toNanos());
            if (leadershipLost.await(waitNanos, TimeUnit.NANOSECONDS)) {
                releaseLeadership();
                return "ZooKeeper no longer has this master as the leader";
            }
        }
        releaseLeadership();
        return "ZooKeeper did not renew the lease in time";
    }

    @Override
    public void close() {
        releaseLeadership();
        client.close();
    }

    /** Waits until this master's latch node is the oldest, and returns its path. */
    String awaitLatchLeadership() throws Exception {
        LeaderLatch newLatch = new LeaderLatch(client, layout.getElectionPath());
        newLatch.start();
        latch = newLatch;
        newLatch.await();
        return newLatch.getLastPathIsLeader();
    }

    /** Increments the term only if {@code latchNodePath} still exists, in case this master was paused after winning. */
    LeadershipGrant beginTerm(String latchNodePath) throws Exception {
        // ZooKeeper may have lost its data while this master was a standby.
        layout.createMissingNodes();
        CuratorOp latchNodeExists = client.transactionOp().check().forPath(latchNodePath);
        CuratorOp incrementTerm = client.transactionOp().setData().forPath(layout.getTermPath());
        MonotonicTime requestTime = clock.now();
        Stat term = client.transaction()
                .forOperations(latchNodeExists, incrementTerm)
                .get(1)
                .getResultStat();
        CuratorOp termIsLatest =
                client.transactionOp().check().withVersion(term.getVersion()).forPath(layout.getTermPath());
        List<CuratorOp> fence = List.of(latchNodeExists, termIsLatest);

        // The session lasts a full timeout after each request. One third is a margin for clock drift.
        Duration leaseDuration = getSessionTimeout(client).multipliedBy(2).dividedBy(3);
        Lease lease = new Lease(clock, leaseDuration, requestTime);
        currentTerm = new ActiveTerm(
                lease, Collections.min(List.of(leaseDuration.dividedBy(4), MAX_RENEWAL_INTERVAL)), fence);
        return new LeadershipGrant(
                new Term(term.getCtime(), term.getVersion()),
                new ZooKeeperPersistenceEngine(client, layout, fence),
                lease);
    }

    /** Renews asynchronously, because a request to an unreachable server can block beyond the lease's expiry. */
    private void renewLease(ActiveTerm term, CountDownLatch leadershipLost) {
        MonotonicTime requestTime = clock.now();
        BackgroundCallback callback = (_, event) -> {
            Code code = Code.get(event.getResultCode());
            if (code == Code.OK) {
                term.lease().renew(requestTime);
            } else if (FENCED_OUT.contains(code)) {
                leadershipLost.countDown();
            }
        };
        try {
            client.transaction().inBackground(callback).forOperations(term.fence());
        } catch (Exception e) {
            throw createElectionError(e);
        }
    }

    /** Revokes the lease first, because another master can become leader as soon as the latch node is deleted. */
    private void releaseLeadership() {
        if (currentTerm != null) {
            currentTerm.lease().revoke();
            currentTerm = null;
        }
        if (latch != null) {
            try {
                latch.close();
            } catch (IOException e) {
                throw createElectionError(e);
            } finally {
                latch = null;
            }
        }
    }

    private static Duration getSessionTimeout(CuratorFramework client) {
        return Duration.ofMillis(client.getZookeeperClient().getLastNegotiatedSessionTimeoutMs());
    }

    private static RunFailedException createElectionError(Exception cause) {
        return new RunFailedException(
                TerminalText.escapeLine("the election failed in ZooKeeper: " + cause.getMessage()), cause);
    }
}
