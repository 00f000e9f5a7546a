package workbook.integrations.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static workbook.cluster.recovery.MembershipChange.ofAdded;
import static workbook.cluster.recovery.MembershipChange.ofRemoved;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.test.TestingServer;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.MemberId;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.election.LeaderElectionAgent;
import workbook.cluster.internal.election.LeadershipGrant;
import workbook.cluster.recovery.MembershipChange;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.time.MonotonicTime;
import workbook.kit.zookeeper.ZooKeeperSettings;
import workbook.testkit.Await;
import workbook.testkit.Seeds;

/** Sessions last one hour and the clock is manual, so a session or lease expires only when a test forces it. */
@SuppressWarnings("NullAway.Init") // JUnit sets the fields
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class ZooKeeperElectionTest {
    private static final WorkerId WORKER_A = new WorkerId(new Address("lab-7.example", 4000), 20270102191917000L);
    private static final WorkerId WORKER_B = new WorkerId(new Address("fd00::7%eth0", 4001), 2);
    private static final AppId APP = new AppId(new Address("10.0.0.1", 4040), 3);

    private final AtomicLong clockNanos = new AtomicLong();
    private final Deque<AutoCloseable> openResources = new ArrayDeque<>();
    private final ExecutorService executor = Executors.newCachedThreadPool();
    private TestingServer server;

    private record MasterFixture(ZooKeeperElection election, CuratorFramework client) {}

    @BeforeEach
    void startZooKeeper(@TempDir Path dataDirectory) throws IOException {
        server = EmbeddedZooKeeper.start(dataDirectory);
        openResources.push(server);
    }

    @AfterEach
    void closeResources() throws Exception {
        executor.shutdownNow();
        for (AutoCloseable resource : openResources) {
            resource.close();
        }
    }

    @Test
    void electsStandbyAfterLeaderClosesAndRecoversMembers() throws Exception {
        MasterFixture first = createMaster();
        LeadershipGrant oldTerm = first.election.acquireLeadership();
        oldTerm.store()
                .writeChanges(List.of(
                        ofAdded(WORKER_A),
                        ofAdded(WORKER_B),
                        ofAdded(APP),
                        ofRemoved(WORKER_A),
                        ofAdded(WORKER_A),
                        ofRemoved(WORKER_B),
                        ofAdded(WORKER_B)));
        Future<LeadershipGrant> standby = executor.submit(createMaster().election::acquireLeadership);
        Await.waitUntil("both latch nodes exist", () -> listLatchNodes(first).size() == 2);
        oldTerm.store().writeChanges(List.of(ofRemoved(APP), ofRemoved(APP), ofAdded(APP), ofAdded(APP)));
        assertThat(standby).isNotDone();

        first.election.close();

        assertThat(oldTerm.lease().isValid()).isFalse();
        assertThat(standby.get().store().getPersistedMembers()).containsExactly(WORKER_B, WORKER_A, APP);
        assertThat(standby.get().term().number()).isEqualTo(2);
    }

    @Test
    void storesMaxMemberCountWithMaxLengthNames() throws Exception {
        String chroot = "/" + "词".repeat(199);
        List<MemberId> members = IntStream.range(0, 11_000)
                .<MemberId>mapToObj(port -> new WorkerId(new Address("h".repeat(253), port), Long.MAX_VALUE))
                .toList();
        try (LeaderElectionAgent first = openElection(chroot, "secret")) {
            first.acquireLeadership()
                    .store()
                    .writeChanges(
                            members.stream().map(MembershipChange::ofAdded).toList());
        }

        assertThat(openElection(chroot, "secret").acquireLeadership().store().getPersistedMembers())
                .isEqualTo(members);
    }

    @Test
    void appliesRandomChangesLikeInMemorySet() throws Exception {
        MasterFixture master = createMaster();
        LeadershipGrant leadership = master.election.acquireLeadership();
        ZNodeLayout layout = new ZNodeLayout(master.client, createSettings(""), false);
        Set<MemberId> expected = new HashSet<>();
        List<MemberId> members = List.of(WORKER_A, WORKER_B, APP);

        for (long seed : Seeds.streamSeeds(100).toArray()) {
            RandomGenerator random = new SplittableRandom(seed);
            List<MembershipChange> changes = Stream.generate(() -> members.get(random.nextInt(members.size())))
                    .limit(random.nextInt(8))
                    .map(member -> random.nextBoolean() ? ofAdded(member) : ofRemoved(member))
                    .toList();
            changes.forEach(change -> change.applyTo(expected));
            leadership.store().writeChanges(changes);
            assertThat(layout.readMembers()).as("seed %d", seed).isEqualTo(expected);
        }
    }

    @Test
    void retriesWriteThatWasAppliedDespiteFailure() throws Exception {
        MasterFixture master = createMaster();
        LeadershipGrant leadership = master.election.acquireLeadership();
        master.client.create().forPath("/workbook/members/app-3-10.0.0.1-4040");
        List<MembershipChange> changes = List.of(ofAdded(APP), ofAdded(WORKER_A));
        assertThatThrownBy(() -> leadership.store().writeChanges(changes)).isInstanceOf(IOException.class);

        leadership.store().writeChanges(changes);

        assertThat(master.client.getChildren().forPath("/workbook/members")).hasSize(2);
    }

    @Test
    void keepsTermsIncreasingAfterZooKeeperDataLoss() throws Exception {
        MasterFixture master = createMaster();
        LeadershipGrant before = master.election.acquireLeadership();
        Await.waitUntil(
                "the system clock advances",
                () -> System.currentTimeMillis() > before.term().toIncarnation());

        master.client.delete().deletingChildrenIfNeeded().forPath("/workbook");
        master.election.renewLeaseUntilLost();
        LeadershipGrant after = master.election.acquireLeadership();

        assertThat(after.term().number()).isEqualTo(1);
        assertThat(after.term().isAfter(before.term())).isTrue();
        assertThat(after.term().toIncarnation()).isGreaterThan(before.term().toIncarnation());
    }

    @Nested
    class StaleLeader {
        @Test
        void rejectsWriteDespiteConnectionAndUnexpiredLease() throws Exception {
            MasterFixture pausedMaster = createMaster();
            LeadershipGrant staleTerm = pausedMaster.election.acquireLeadership();
            staleTerm.store().writeChanges(List.of(ofAdded(WORKER_A)));
            MasterFixture standby = createMaster();
            Future<LeadershipGrant> successor = executor.submit(standby.election::acquireLeadership);
            Await.waitUntil(
                    "both latch nodes exist", () -> listLatchNodes(standby).size() == 2);

            expireSession(pausedMaster);
            successor.get();
            assertThat(pausedMaster.client.checkExists().forPath("/workbook")).isNotNull();
            assertThat(staleTerm.lease().isValid()).isTrue();

            for (MembershipChange change : List.of(ofRemoved(WORKER_A), ofAdded(WORKER_B), ofAdded(WORKER_A))) {
                assertThatThrownBy(() -> staleTerm.store().writeChanges(List.of(change)))
                        .isInstanceOf(IOException.class);
            }
            assertThat(standby.client.getChildren().forPath("/workbook/members"))
                    .containsExactly(WORKER_A.toString());
        }

        @Test
        void rejectsWriteBeforeSuccessorIsElected() throws Exception {
            MasterFixture pausedMaster = createMaster();
            LeadershipGrant staleTerm = pausedMaster.election.acquireLeadership();

            expireSession(pausedMaster);

            assertThatThrownBy(() -> staleTerm.store().writeChanges(List.of(ofAdded(WORKER_A))))
                    .isInstanceOf(IOException.class);
        }

        @Test
        void rejectsWriteAfterTermVersionChanges() throws Exception {
            MasterFixture master = createMaster();
            LeadershipGrant staleTerm = master.election.acquireLeadership();

            master.client.setData().forPath("/workbook/term");

            assertThatThrownBy(() -> staleTerm.store().writeChanges(List.of(ofAdded(WORKER_A))))
                    .isInstanceOf(IOException.class);
        }

        @Test
        void beginTermFailsAfterSessionExpiry() throws Exception {
            MasterFixture pausedMaster = createMaster();
            String latchNodePath = pausedMaster.election.awaitLatchLeadership();
            MasterFixture standby = createMaster();
            Future<LeadershipGrant> successor = executor.submit(standby.election::acquireLeadership);
            Await.waitUntil(
                    "both latch nodes exist", () -> listLatchNodes(standby).size() == 2);
            expireSession(pausedMaster);
            LeadershipGrant current = successor.get();

            assertThatThrownBy(() -> pausedMaster.election.beginTerm(latchNodePath))
                    .isInstanceOf(KeeperException.NoNodeException.class);
            current.store().writeChanges(List.of(ofAdded(WORKER_A)));
        }

        @Test
        void stepsDownAndCanBeReelected() throws Exception {
            MasterFixture master = createMaster();
            LeadershipGrant staleTerm = master.election.acquireLeadership();

            expireSession(master);

            assertThat(master.election.renewLeaseUntilLost()).contains("no longer");
            assertThat(staleTerm.lease().isValid()).isFalse();
            assertThat(master.election.acquireLeadership().term().isAfter(staleTerm.term()))
                    .isTrue();
        }
    }

    @Nested
    class ZooKeeperOutage {
        @Test
        void stepsDownBeforeSessionTimeoutAndIsReelected() throws Exception {
            MasterFixture master = createMaster();
            LeadershipGrant first = master.election.acquireLeadership();
            first.store().writeChanges(List.of(ofAdded(WORKER_A)));
            server.stop();
            Future<String> reason = executor.submit(master.election::renewLeaseUntilLost);

            clockNanos.set(ofMinutes(41).toNanos());

            assertThat(first.lease().isValid()).isFalse();
            assertThat(reason.get()).contains("in time");
            Future<LeadershipGrant> second = executor.submit(master.election::acquireLeadership);
            server.restart();
            assertThat(second.get().store().getPersistedMembers()).containsExactly(WORKER_A);
            assertThatThrownBy(() -> first.store().writeChanges(List.of(ofRemoved(WORKER_A))))
                    .isInstanceOf(IOException.class);
        }

        @Test
        void keepsLeadershipDuringShortOutage() throws Exception {
            MasterFixture master = createMaster();
            LeadershipGrant leadership = master.election.acquireLeadership();
            Future<String> reason = executor.submit(master.election::renewLeaseUntilLost);
            server.stop();
            clockNanos.set(ofMinutes(39).toNanos());
            server.restart();

            Await.waitUntil(
                    "the lease is renewed",
                    () -> leadership.lease().getRemainingTime().equals(ofMinutes(40)));
            leadership.store().writeChanges(List.of(ofAdded(WORKER_A)));
            assertThat(reason).isNotDone();
        }
    }

    @Nested
    class StoreInitialization {
        @Test
        void isolatesClustersByChroot() throws Exception {
            openElection("/course/a", "one").acquireLeadership().store().writeChanges(List.of(ofAdded(WORKER_A)));

            assertThat(openElection("/course/b", "other")
                            .acquireLeadership()
                            .store()
                            .getPersistedMembers())
                    .isEmpty();
            assertThat(openElection("", "").acquireLeadership().store().getPersistedMembers())
                    .isEmpty();
        }

        @Test
        void protectsEveryZNodeWithTokenAcl() throws Exception {
            openElection("/a", "secret").acquireLeadership().store().writeChanges(List.of(ofAdded(WORKER_A)));
            CuratorFramework owner = connectClient("/a", "secret");
            CuratorFramework unauthenticatedClient = connectClient("/a", "");
            String latchNodePath = "/election/"
                    + owner.getChildren().forPath("/a/workbook/election").get(0);

            for (String node :
                    List.of("", "/format", "/term", "/election", latchNodePath, "/members", "/members/" + WORKER_A)) {
                String path = "/a/workbook" + node;
                assertThatThrownBy(() -> unauthenticatedClient.getData().forPath(path), path)
                        .isInstanceOf(KeeperException.NoAuthException.class);
                assertThatThrownBy(() -> unauthenticatedClient.setData().forPath(path), path)
                        .isInstanceOf(KeeperException.NoAuthException.class);
                assertThatThrownBy(() -> unauthenticatedClient.delete().forPath(path), path)
                        .isInstanceOf(KeeperException.class);
            }
            assertOpenRejected("/a", "", "--token");
            assertOpenRejected("/a", "guess", "--token");
            assertThat(new String(CuratorClientFactory.deriveCredentials("secret", "/a/workbook"), UTF_8))
                    .doesNotContain("secret");
        }

        @Test
        void rejectsUnprotectedStoreWhenTokenIsSet() throws Exception {
            openElection("", "");

            assertOpenRejected("", "secret", "is open to other clients");
        }

        @Test
        void rejectsOtherFormatVersionWithoutModifyingStore() throws Exception {
            CuratorFramework client = connectClient("", "");
            client.create()
                    .creatingParentsIfNeeded()
                    .forPath("/workbook/format", "workbook recovery store, version 2".getBytes(UTF_8));

            assertOpenRejected("", "", "not a version 1 store");
            assertThat(client.getChildren().forPath("/workbook")).containsExactly("format");
        }

        @Test
        void reportsMalformedMemberZNode() throws Exception {
            openElection("", "");
            CuratorFramework client = connectClient("", "");

            for (String name :
                    List.of("shopping", "worker-1-a-99999", "worker-01-a-1", "app-99999999999999999999-a-1")) {
                client.create().forPath("/workbook/members/" + name);
                assertOpenRejected("", "", "'" + name + "'");
                client.delete().forPath("/workbook/members/" + name);
            }
        }

        private void assertOpenRejected(String chroot, String token, String expectedMessage) {
            assertThatThrownBy(() -> openElection(chroot, token))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining(expectedMessage);
        }
    }

    /** Expires the session of {@code master}, as after a long pause, and waits until it has a new session. */
    private void expireSession(MasterFixture master) throws Exception {
        ZooKeeper originalClient = master.client.getZookeeperClient().getZooKeeper();
        // The original client reclaims its session immediately, so closing it can take several attempts.
        Await.waitUntil("the session expires", () -> {
            CompletableFuture<KeeperState> state = new CompletableFuture<>();
            ZooKeeper duplicateClient = new ZooKeeper(
                    server.getConnectString(),
                    originalClient.getSessionTimeout(),
                    event -> state.complete(event.getState()),
                    originalClient.getSessionId(),
                    originalClient.getSessionPasswd());
            KeeperState observedState = state.get();
            duplicateClient.close();
            return observedState == KeeperState.Expired;
        });
        Await.waitUntil("the master has a new session", () -> {
            ZooKeeper current = master.client.getZookeeperClient().getZooKeeper();
            return current.getState().isConnected() && current.getSessionId() != originalClient.getSessionId();
        });
    }

    private static List<String> listLatchNodes(MasterFixture master) throws Exception {
        return master.client.getChildren().forPath("/workbook/election");
    }

    private MasterFixture createMaster() throws Exception {
        CuratorFramework client = connectClient("", "");
        ZNodeLayout layout = new ZNodeLayout(client, createSettings(""), false);
        layout.createMissingNodes();
        ZooKeeperElection election = new ZooKeeperElection(client, layout, () -> new MonotonicTime(clockNanos.get()));
        openResources.push(election);
        return new MasterFixture(election, client);
    }

    private LeaderElectionAgent openElection(String chroot, String token) throws InterruptedException {
        LeaderElectionAgent election =
                LeaderElectionAgent.loadProvider().open(createSettings(chroot), toOptionalToken(token), line -> {});
        openResources.push(election);
        return election;
    }

    private CuratorFramework connectClient(String chroot, String token) throws InterruptedException {
        CuratorFramework client = CuratorClientFactory.createClient(createSettings(chroot), toOptionalToken(token));
        openResources.push(client);
        return client;
    }

    private ZooKeeperSettings createSettings(String chroot) {
        return ZooKeeperSettings.parse(server.getConnectString() + chroot, ofHours(1));
    }

    private static Optional<String> toOptionalToken(String text) {
        return Optional.of(text).filter(token -> !token.isEmpty());
    }
}
