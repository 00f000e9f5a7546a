package workbook.cluster.internal.master;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.fixtures.ClusterTestData.APP_ID;
import static workbook.cluster.fixtures.ClusterTestData.WORKER_RESOURCES;
import static workbook.cluster.fixtures.ClusterTestData.WORKER_TIMEOUT;
import static workbook.cluster.fixtures.ClusterTestData.createRegistration;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.AppMessage.AppRejected;
import workbook.cluster.api.protocol.AppMessage.AppRemoved;
import workbook.cluster.api.protocol.AppMessage.ExecutorGrant;
import workbook.cluster.api.protocol.AppMessage.MasterRecovering;
import workbook.cluster.api.protocol.AppState;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.MasterMessage.AppFinished;
import workbook.cluster.api.protocol.MasterMessage.AppHeartbeat;
import workbook.cluster.api.protocol.MasterMessage.DeregisterWorker;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.MemberId;
import workbook.cluster.api.protocol.ResourceRequest;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.api.protocol.WorkerMessage.ExecutorAssignment;
import workbook.cluster.api.protocol.WorkerMessage.RegisterWorkerFailed;
import workbook.cluster.api.protocol.WorkerMessage.RegisteredWorker;
import workbook.cluster.api.protocol.WorkerStatus;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.master.MasterEvent;
import workbook.cluster.master.MasterEvent.PersistenceFailed;
import workbook.cluster.master.MasterState;
import workbook.cluster.recovery.MembershipChange;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.kit.net.Address;

class DefaultMasterServicesTest {
    private static final WorkerId WORKER_A = ClusterTestData.createWorkerId("host-a");
    private static final AppId SECOND_APP_ID = new AppId(new Address("driver", 4041), 1);

    private final TestActorContext master = new TestActorContext();
    private final TestProbe worker = TestProbe.of("worker");
    private final TestProbe client = TestProbe.of("client");
    private final List<MasterEvent> events = new ArrayList<>();
    private long sequence;

    @Nested
    class LoopbackWorker {
        private static final WorkerId LOOPBACK_WORKER = ClusterTestData.createWorkerId("127.0.0.1");

        @BeforeEach
        void startMaster() {
            master.start(ClusterComponentFactory.createMasterProps(
                    ClusterTestData.createMasterSettings(1), Optional.empty(), events::add));
            master.tell(createRegistration(LOOPBACK_WORKER, worker));
        }

        @ParameterizedTest
        @ValueSource(strings = {"127.0.0.1", "localhost", "::1", "master"})
        void assignsExecutorsForADriverOnTheMasterHost(String host) {
            sendAppHeartbeat(new AppId(new Address(host, 4040), 1));

            assertThat(drainAssignedExecutors()).hasSize(1);
        }

        @Test
        void assignsNoExecutorForARemoteDriver() {
            sendAppHeartbeat(APP_ID);

            assertThat(worker.drainMessages(ExecutorAssignment.class)).isEmpty();
        }

        @Test
        void prefersAWorkerReachableFromRemoteHosts() {
            master.tell(createRegistration(WORKER_A, worker));
            sendAppHeartbeat(new AppId(new Address("master", 4040), 1));

            assertThat(worker.drainMessages(ExecutorAssignment.class))
                    .extracting(ExecutorAssignment::worker)
                    .containsExactly(WORKER_A);
        }

        @Test
        void excludesARemoteWorkerFromItsApplicationUntilItsExecutorIsReleased() {
            sendAppHeartbeat(new AppId(new Address("master", 4040), 1));
            assertThat(drainAssignedExecutors()).map(ExecutorSpec::worker).containsExactly(LOOPBACK_WORKER);

            master.tell(createRegistration(WORKER_A, worker));
            assertThat(worker.drainMessages(ExecutorAssignment.class)).isEmpty();

            master.tell(new DeregisterWorker(LOOPBACK_WORKER));
            assertThat(drainAssignedExecutors()).map(ExecutorSpec::worker).containsExactly(WORKER_A);
        }

        @Test
        void sharesItsApplicationWithAWorkerOnTheMastersHost() {
            WorkerId colocated = ClusterTestData.createWorkerId("master");
            sendAppHeartbeat(new AppId(new Address("master", 4040), 1));

            master.tell(createRegistration(colocated, worker));

            assertThat(drainAssignedExecutors()).map(ExecutorSpec::worker).containsExactly(colocated);
        }
    }

    @Nested
    class WithoutPersistence {
        @BeforeEach
        void startWithOneWorker() {
            master.start(ClusterComponentFactory.createMasterProps(
                    ClusterTestData.createMasterSettings(1), Optional.empty(), events::add));
            master.tell(createRegistration(WORKER_A, worker));
            worker.drainMessages();
        }

        @Test
        void grantsAnExecutorOnlyOnceItsWorkerRunsIt() {
            sendAppHeartbeat(APP_ID);
            assertThat(client.expectMessage(ExecutorGrant.class).executors()).isEmpty();

            ExecutorSpec executor = drainAssignedExecutors().get(0);
            sendWorkerHeartbeat(List.of(executor), List.of());
            assertThat(drainGrantedExecutors()).containsExactly(executor);
            assertThat(executor.resources()).isEqualTo(new Resources(4, 16));
        }

        @Test
        void repeatsAnAssignmentUntilTheWorkerIsInSync() {
            sendAppHeartbeat(APP_ID);
            List<ExecutorSpec> undelivered = drainAssignedExecutors();
            sendWorkerHeartbeat(List.of(), List.of());
            assertThat(drainAssignedExecutors()).isEqualTo(undelivered);

            sendWorkerHeartbeat(undelivered, List.of());
            assertThat(worker.drainMessages()).isEmpty();
        }

        @Test
        void stopsUnknownExecutorsBeforeReusingTheirCores() {
            sendWorkerHeartbeat(List.of(ClusterTestData.createExecutorSpec(99, WORKER_A, 4)), List.of());
            sendAppHeartbeat(APP_ID);
            assertThat(drainAssignedExecutors()).isEmpty();

            sendWorkerHeartbeat(List.of(), List.of());
            assertThat(drainAssignedExecutors()).hasSize(1);
        }

        @Test
        void servesTheNextApplicationWhenTheFirstFinishes() {
            startApplication(APP_ID);
            sendAppHeartbeat(SECOND_APP_ID);
            assertThat(requestMasterState().activeApps())
                    .map(MasterState.AppView::state)
                    .containsExactly(AppState.RUNNING, AppState.WAITING);

            master.tell(new AppFinished(APP_ID, AppState.FINISHED));
            sendWorkerHeartbeat(List.of(), List.of());
            assertThat(drainAssignedExecutors()).map(ExecutorSpec::app).containsExactly(SECOND_APP_ID);
            client.drainMessages();
            sendAppHeartbeat(APP_ID);
            assertThat(client.drainMessages()).containsExactly(new AppRemoved(APP_ID, AppState.FINISHED));
        }

        @Test
        void releasesTheCoresOfATimedOutDriverAndAcceptsItAgain() {
            ExecutorSpec executor = startApplication(APP_ID);
            master.getTime().advanceBy(WORKER_TIMEOUT);
            sendWorkerHeartbeat(List.of(executor), List.of());
            assertThat(requestMasterState().activeApps()).hasSize(1);

            master.getTime().advanceBy(WORKER_TIMEOUT.dividedBy(4));
            assertThat(drainAssignedExecutors()).isEmpty();
            assertThat(requestMasterState().completedApps())
                    .map(MasterState.AppView::state)
                    .containsExactly(AppState.LOST);
            sendAppHeartbeat(APP_ID);
            assertThat(requestMasterState().activeApps()).hasSize(1);
            assertThat(requestMasterState().completedApps()).isEmpty();
        }

        @Test
        void releasesCoresEarlierWhenTheDriverDisconnects() {
            startApplication(APP_ID);
            sendAppHeartbeat(SECOND_APP_ID);
            master.publish(new SystemEvent.Disassociated(APP_ID.address(), "closed by the peer"));
            master.publish(new SystemEvent.Disassociated(SECOND_APP_ID.address(), "closed by the peer"));
            sendAppHeartbeat(SECOND_APP_ID);
            master.getTime().advanceBy(ApplicationManager.RECONNECT_TIMEOUT);

            assertThat(requestMasterState().activeApps())
                    .map(MasterState.AppView::id)
                    .containsExactly(SECOND_APP_ID);
        }

        @Test
        void doesNotTimeOutADriverAfterAMasterPause() {
            startApplication(APP_ID);
            master.getTime().simulatePause(ofMinutes(10));

            assertThat(requestMasterState().activeApps()).hasSize(1);
        }

        @Test
        void revokesTheExecutorsOfARemovedWorker() {
            startApplication(APP_ID);
            master.tell(new DeregisterWorker(WORKER_A));

            assertThat(drainGrantedExecutors()).isEmpty();
        }

        @Test
        void replacesAReleasedExecutorUnderANewId() {
            ExecutorSpec executor = startApplication(APP_ID);
            sendAppHeartbeat(APP_ID, executor.id());
            sendWorkerHeartbeat(List.of(), List.of());

            assertThat(drainAssignedExecutors())
                    .map(ExecutorSpec::id)
                    .hasSize(1)
                    .doesNotContain(executor.id());
        }

        @Test
        void failsAnApplicationWhoseExecutorsAlwaysFailForSpark27510() {
            sendAppHeartbeat(APP_ID);
            for (int failureIndex = 0; failureIndex < ApplicationInfo.MAX_FAILURES_PER_WORKER; failureIndex++) {
                ExecutorSpec executor = drainAssignedExecutors().get(0);
                sendWorkerHeartbeat(List.of(executor), List.of());
                sendWorkerHeartbeat(List.of(), List.of(executor.id()));
            }
            assertThat(drainAssignedExecutors()).isEmpty();

            master.getTime().advanceBy(WORKER_TIMEOUT.dividedBy(4));
            sendAppHeartbeat(APP_ID);
            assertThat(client.drainMessages()).endsWith(new AppRemoved(APP_ID, AppState.FAILED));
        }

        @Test
        void rejectsAWorkerWhoseHeartbeatIntervalIsTooLong() {
            master.tell(new RegisterWorker(
                    ClusterTestData.createWorkerId("slow"),
                    worker,
                    WORKER_RESOURCES,
                    WORKER_TIMEOUT,
                    ClusterTestData.IDLE_STATUS));

            assertThat(worker.expectMessage(RegisterWorkerFailed.class).reason())
                    .contains("20000 ms");
        }

        @Test
        void limitsAliveAndDeadWorkers() {
            for (int n = 0; n < DefaultMasterServices.MAX_WORKERS; n++) {
                master.tell(createRegistration(ClusterTestData.createWorkerId("host" + n), worker));
            }
            assertThat(worker.drainMessages(RegisterWorkerFailed.class)).hasSize(1);

            master.getTime().advanceBy(ClusterTestData.SWEEP_INTERVAL);
            assertThat(events.get(events.size() - 1).formatMessage())
                    .startsWith("Workers alive: 10000")
                    .hasSizeLessThan(120);
            master.getTime().advanceBy(WORKER_TIMEOUT);
            assertThat(requestMasterState().workers()).hasSize(DefaultMasterServices.MAX_DEAD_WORKERS);
        }

        @Test
        void limitsActiveAndCompletedApplications() {
            IntStream.rangeClosed(0, ApplicationManager.MAX_ACTIVE_APPS)
                    .forEach(n -> sendAppHeartbeat(new AppId(APP_ID.address(), n)));
            assertThat(client.drainMessages(AppRejected.class))
                    .containsExactly(new AppRejected(new AppId(APP_ID.address(), 1000), 1000));

            master.getTime().advanceBy(WORKER_TIMEOUT.multipliedBy(2));
            assertThat(requestMasterState().completedApps()).hasSize(ApplicationManager.MAX_COMPLETED_APPS);
        }

        @Test
        void limitsAnApplicationTo256Executors() {
            IntStream.range(0, 256)
                    .forEach(n -> master.tell(createRegistration(ClusterTestData.createWorkerId("host" + n), worker)));

            sendAppHeartbeat(APP_ID);

            assertThat(worker.drainMessages(ExecutorAssignment.class))
                    .flatMap(ExecutorAssignment::executors)
                    .hasSize(256);
        }

        @Test
        void limitsAWorkerTo256Executors() {
            master.tell(new DeregisterWorker(WORKER_A));
            Resources large = new Resources(257, 257);
            master.tell(new RegisterWorker(
                    ClusterTestData.createWorkerId("host-c"),
                    worker,
                    large,
                    ClusterTestData.HEARTBEAT_INTERVAL,
                    new WorkerStatus(0, large, List.of(), List.of())));
            ResourceRequest small = new ResourceRequest(200, Optional.of(1), 1, ResourceRequest.PlacementPolicy.SPREAD);

            for (AppId app : List.of(APP_ID, SECOND_APP_ID)) {
                master.tell(new AppHeartbeat(app, 1, "job", client, client, small, List.of()));
            }

            assertThat(drainAssignedExecutors()).hasSize(256);
        }

        private ExecutorSpec startApplication(AppId app) {
            sendAppHeartbeat(app);
            ExecutorSpec executor = drainAssignedExecutors().get(0);
            sendWorkerHeartbeat(List.of(executor), List.of());
            return executor;
        }
    }

    @Nested
    class WithPersistence implements PersistenceEngine {
        private final Set<MemberId> members = new TreeSet<>(MemberId.ORDER);
        private final ExecutorSpec runningExecutor = ClusterTestData.createExecutorSpec(7, WORKER_A, 4);
        private int remainingFailures;
        private int writeCount;

        @Test
        void keepsTheExecutorsOfARecoveredApplication() {
            startWithPersistedMembers(WORKER_A, APP_ID);
            assertThat(requestMasterState().workers())
                    .map(MasterState.WorkerView::state)
                    .containsExactly(MasterState.WorkerState.UNKNOWN);
            sendAppHeartbeat(APP_ID);
            assertThat(client.drainMessages()).containsExactly(new MasterRecovering(APP_ID));

            reregisterWithRunningExecutor();
            assertThat(requestMasterState().status()).isEqualTo(MasterState.Status.ALIVE);
            assertThat(drainAssignedExecutors()).containsExactly(runningExecutor);
            assertThat(drainGrantedExecutors()).containsExactly(runningExecutor);
        }

        @Test
        void keepsAReplacementAndNotTheExecutorThatItReplaced() {
            WorkerId workerB = ClusterTestData.createWorkerId("host-b");
            ExecutorSpec replacement = ClusterTestData.createExecutorSpec(8, workerB, 4);
            ResourceRequest oneExecutor =
                    new ResourceRequest(4, Optional.of(4), 512, ResourceRequest.PlacementPolicy.SPREAD);
            startWithPersistedMembers(WORKER_A, workerB, APP_ID);

            reregisterWithRunningExecutor();
            master.tell(new RegisterWorker(
                    workerB,
                    worker,
                    WORKER_RESOURCES,
                    ClusterTestData.HEARTBEAT_INTERVAL,
                    createWorkerStatus(List.of(replacement), List.of())));
            master.tell(new AppHeartbeat(APP_ID, 1, "job", client, client, oneExecutor, List.of()));

            assertThat(drainGrantedExecutors()).containsExactly(replacement);
        }

        @Test
        void sendsNoAssignmentUntilRecoveryTimesOut() {
            startWithPersistedMembers(WORKER_A, APP_ID);
            reregisterWithRunningExecutor();
            master.getTime().advanceBy(WORKER_TIMEOUT.minusSeconds(1));
            assertThat(worker.drainMessages(ExecutorAssignment.class)).isEmpty();

            master.getTime().advanceBy(ofSeconds(1));
            master.runPendingBlockingCalls();
            assertThat(drainAssignedExecutors()).isEmpty();
            assertThat(members).containsExactly(WORKER_A);
        }

        @Test
        void doesNotAwaitFinishedOrRestartedMembers() {
            startWithPersistedMembers(WORKER_A, ClusterTestData.createWorkerId("host-b"), APP_ID);
            master.tell(new AppFinished(APP_ID, AppState.KILLED));
            master.tell(createRegistration(WORKER_A, worker));
            master.tell(createRegistration(ClusterTestData.createWorkerId("host-b", 2), worker));
            master.runPendingBlockingCalls();

            assertThat(requestMasterState().status()).isEqualTo(MasterState.Status.ALIVE);
            assertThat(members).containsExactly(WORKER_A, ClusterTestData.createWorkerId("host-b", 2));
        }

        @Test
        void batchesRegistrationsAndSkipsStaleIncarnations() {
            startWithPersistedMembers();
            IntStream.range(0, 100)
                    .forEach(n ->
                            master.tell(createRegistration(ClusterTestData.createWorkerId("host" + n, 2), worker)));
            assertThat(worker.drainMessages()).isEmpty();
            master.runPendingBlockingCalls();
            assertThat(worker.drainMessages()).hasSize(100);
            assertThat(writeCount).isEqualTo(2);

            master.tell(createRegistration(ClusterTestData.createWorkerId("host1", 1), worker));
            master.runPendingBlockingCalls();
            assertThat(members).hasSize(100);
        }

        @Test
        void retriesAFailedWriteAndReportsItOnce() {
            remainingFailures = 3;
            startWithPersistedMembers();
            master.tell(createRegistration(WORKER_A, worker));
            for (int attempt = 0; attempt < 3; attempt++) {
                master.runPendingBlockingCalls();
                master.getTime().advanceBy(ofSeconds(1));
            }
            assertThat(worker.drainMessages()).isEmpty();

            master.runPendingBlockingCalls();
            worker.expectMessage(RegisteredWorker.class);
            assertThat(events).filteredOn(PersistenceFailed.class::isInstance).hasSize(1);
        }

        @Test
        void doesNotRegisterAWorkerThatDeregistersDuringItsRegistrationWrite() {
            startWithPersistedMembers();
            master.tell(createRegistration(WORKER_A, worker));

            master.tell(new DeregisterWorker(WORKER_A));
            master.runPendingBlockingCalls();

            assertThat(requestMasterState().getAliveWorkers()).isEmpty();
            assertThat(worker.drainMessages()).isEmpty();
            assertThat(members).isEmpty();
        }

        @Test
        void stopsAwaitingAWorkerThatDeregistersDuringRecovery() {
            startWithPersistedMembers(WORKER_A);

            master.tell(new DeregisterWorker(WORKER_A));
            master.runPendingBlockingCalls();

            assertThat(requestMasterState().status()).isEqualTo(MasterState.Status.ALIVE);
            assertThat(members).isEmpty();
        }

        @Test
        void removesAnApplicationThatIsCancelledDuringItsRegistrationWrite() {
            startWithRegisteredWorker();
            sendAppHeartbeat(APP_ID);
            master.tell(new AppFinished(APP_ID, AppState.KILLED));
            sendAppHeartbeat(APP_ID);
            master.runPendingBlockingCalls();

            assertApplicationEndedWithoutExecutors(AppState.KILLED);
        }

        @Test
        void removesAnApplicationWhoseDriverDisconnectsDuringItsRegistrationWrite() {
            startWithRegisteredWorker();
            sendAppHeartbeat(APP_ID);
            master.publish(new SystemEvent.Disassociated(APP_ID.address(), "closed by the peer"));
            master.getTime().advanceBy(ApplicationManager.RECONNECT_TIMEOUT);
            master.runPendingBlockingCalls();

            assertApplicationEndedWithoutExecutors(AppState.LOST);
        }

        @Test
        void registersAnApplicationWhoseDriverReconnectsDuringItsRegistrationWrite() {
            startWithRegisteredWorker();
            sendAppHeartbeat(APP_ID);
            master.publish(new SystemEvent.Disassociated(APP_ID.address(), "closed by the peer"));
            master.getTime().advanceBy(ApplicationManager.RECONNECT_TIMEOUT);
            sendAppHeartbeat(APP_ID);
            master.runPendingBlockingCalls();

            assertThat(drainAssignedExecutors()).map(ExecutorSpec::app).containsExactly(APP_ID);
        }

        @Test
        void countsPendingRegistrationsTowardTheApplicationLimit() {
            startWithPersistedMembers();
            IntStream.rangeClosed(0, ApplicationManager.MAX_ACTIVE_APPS)
                    .forEach(n -> sendAppHeartbeat(new AppId(APP_ID.address(), n)));
            sendAppHeartbeat(new AppId(APP_ID.address(), 0));
            master.runPendingBlockingCalls();

            assertThat(client.drainMessages(AppRejected.class))
                    .containsExactly(new AppRejected(new AppId(APP_ID.address(), 1000), 1000));
            assertThat(requestMasterState().activeApps()).hasSize(1000);
        }

        private void startWithRegisteredWorker() {
            startWithPersistedMembers();
            master.tell(createRegistration(WORKER_A, worker));
            master.runPendingBlockingCalls();
        }

        private void assertApplicationEndedWithoutExecutors(AppState expectedState) {
            assertThat(worker.drainMessages(ExecutorAssignment.class)).isEmpty();
            assertThat(requestMasterState().activeApps()).isEmpty();
            assertThat(requestMasterState().completedApps())
                    .map(MasterState.AppView::state)
                    .containsExactly(expectedState);
            assertThat(members).containsExactly(WORKER_A);
        }

        @Override
        public List<MemberId> getPersistedMembers() {
            return List.copyOf(members);
        }

        @Override
        public void writeChanges(List<MembershipChange> changes) throws IOException {
            if (remainingFailures-- > 0) {
                throw new IOException("disk full");
            }
            writeCount++;
            changes.forEach(change -> change.applyTo(members));
        }

        private void startWithPersistedMembers(MemberId... stored) {
            members.addAll(List.of(stored));
            master.start(ClusterComponentFactory.createMasterProps(
                    ClusterTestData.createMasterSettings(2), Optional.of(this), events::add));
        }

        private void reregisterWithRunningExecutor() {
            master.tell(new RegisterWorker(
                    WORKER_A,
                    worker,
                    WORKER_RESOURCES,
                    ClusterTestData.HEARTBEAT_INTERVAL,
                    createWorkerStatus(List.of(runningExecutor), List.of())));
        }
    }

    private void sendAppHeartbeat(AppId app, ExecutorId... releasedExecutors) {
        master.tell(new AppHeartbeat(
                app, ++sequence, "job", client, client, ResourceRequest.ofAllCores(16), List.of(releasedExecutors)));
    }

    private void sendWorkerHeartbeat(List<ExecutorSpec> running, List<ExecutorId> ended) {
        master.tell(new Heartbeat(WORKER_A, worker, createWorkerStatus(running, ended)));
    }

    private WorkerStatus createWorkerStatus(List<ExecutorSpec> running, List<ExecutorId> ended) {
        Resources free = running.stream().map(ExecutorSpec::resources).reduce(WORKER_RESOURCES, Resources::minus);
        return new WorkerStatus(
                ++sequence,
                free,
                running.stream().map(spec -> new RunningExecutor(spec, worker)).toList(),
                ended);
    }

    private List<ExecutorSpec> drainAssignedExecutors() {
        return getLastMessage(worker.drainMessages(ExecutorAssignment.class)).executors();
    }

    private List<ExecutorSpec> drainGrantedExecutors() {
        return getLastMessage(client.drainMessages(ExecutorGrant.class)).executors().stream()
                .map(RunningExecutor::spec)
                .toList();
    }

    private MasterState requestMasterState() {
        TestProbe requester = TestProbe.of("requester");
        master.tell(new MasterState.RequestMasterState(), requester);
        return requester.expectMessage(MasterState.class);
    }

    private static <T> T getLastMessage(List<T> messages) {
        assertThat(messages).isNotEmpty();
        return messages.get(messages.size() - 1);
    }
}
