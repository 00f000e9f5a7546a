package workbook.cluster.master;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.fixtures.ClusterTestData.HEARTBEAT_INTERVAL;
import static workbook.cluster.fixtures.ClusterTestData.IDLE_STATUS;
import static workbook.cluster.fixtures.ClusterTestData.MASTER_ADDRESS;
import static workbook.cluster.fixtures.ClusterTestData.SWEEP_INTERVAL;
import static workbook.cluster.fixtures.ClusterTestData.WORKER_TIMEOUT;
import static workbook.cluster.fixtures.ClusterTestData.createRegistration;
import static workbook.cluster.fixtures.ClusterTestData.createWorkerId;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorContext;
import workbook.actors.api.Props;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.cluster.api.protocol.MasterMessage.DeregisterWorker;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.api.protocol.WorkerMessage.ReconnectWorker;
import workbook.cluster.api.protocol.WorkerMessage.RegisteredWorker;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.fixtures.MembershipSimulation;
import workbook.cluster.master.RecordingMasterServices.ServiceCall;
import workbook.kit.sim.Fault;
import workbook.kit.sim.FaultProfile;
import workbook.kit.time.Clock;
import workbook.testkit.CallSequence;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Reachability;
import workbook.testkit.SeededValues;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;
import workbook.testkit.sim.SimulationRunner;

@Exercise
@Tag("05")
@Tag("5.2")
class MasterTest {
    private static final WorkerId WORKER_A = createWorkerId("host-a");
    private static final WorkerId WORKER_B = createWorkerId("host-b");

    private final RecordingMasterServices services = new RecordingMasterServices();
    private final TestProbe probeA = TestProbe.of("host-a");
    private final TestProbe probeB = TestProbe.of("host-b");
    private final List<WorkerId> removedWorkers = services.removedWorkers;
    private final List<List<WorkerId>> publishedWorkerLists = services.publishedWorkerLists;
    private LivenessMonitor registry = new WorkerRegistry(WORKER_TIMEOUT);
    private TestActorContext master = createContext();

    /** Override to use other timers. Called during construction, so it must not read a field. */
    TestActorContext createContext() {
        return new TestActorContext();
    }

    @BeforeEach
    void startMaster() {
        startNewMaster(SWEEP_INTERVAL, registry);
    }

    @Nested
    @Step(number = 1, title = "Handle registrations")
    class Registration {
        @Test
        void registersAWorkerAndRepliesWithTheMasterAddress() {
            master.tell(createRegistration(WORKER_A, probeA), probeA);

            assertThat(probeA.drainMessages())
                    .as("The reply has the worker's id and settings.address()")
                    .containsExactly(new RegisteredWorker(WORKER_A, MASTER_ADDRESS));
            assertThat(registry.getAliveWorkers())
                    .as("The worker must be added to the registry")
                    .containsExactly(WORKER_A);
            assertCallCount(
                    "The request must be passed to services.onWorkerRegistered",
                    1,
                    ServiceCall.of("onWorkerRegistered", createRegistration(WORKER_A, probeA)));
        }

        @Test
        void repliesToTheRefInTheRequest() {
            master.tell(createRegistration(WORKER_A, probeA), probeB);

            assertThat(probeA.drainMessages())
                    .as("Reply to request.ref(): with a recovery store, sender() has changed by the time of the reply")
                    .hasSize(1);
        }

        @Test
        void acknowledgesADuplicateRegistrationForSpark4592() {
            master.tell(createRegistration(WORKER_A, probeA), probeA);
            probeA.drainMessages();
            master.tell(createRegistration(WORKER_A, probeA), probeA);

            assertThat(probeA.drainMessages())
                    .as("Rule 1 (SPARK-4592): a duplicate registration must be acknowledged. The worker retries "
                            + "because the first reply was lost")
                    .containsExactly(new RegisteredWorker(WORKER_A, MASTER_ADDRESS));
            assertCallCount(
                    "A duplicate must be passed to services.onWorkerRegistered too",
                    2,
                    ServiceCall.of("onWorkerRegistered", createRegistration(WORKER_A, probeA)));
            assertThat(removedWorkers)
                    .as("Rule 1: a duplicate registration removes no worker")
                    .isEmpty();
        }

        @Test
        void removesTheEarlierIncarnationOfARestartedWorker() {
            WorkerId restartedWorker = createWorkerId("host-a", 2);
            master.tell(createRegistration(WORKER_A, probeB), probeB);
            master.tell(createRegistration(restartedWorker, probeA), probeA);

            assertThat(removedWorkers)
                    .as("The earlier incarnation must be reported to onWorkerRemoved, which releases its executors")
                    .containsExactly(WORKER_A);
            assertCallCount(
                    "The earlier incarnation is removed with the reason RESTARTED",
                    1,
                    ServiceCall.of("onWorkerRemoved", WORKER_A, WorkerRemovalReason.RESTARTED));
            assertCallCount(
                    "The new incarnation must be passed to services",
                    1,
                    ServiceCall.of("onWorkerRegistered", createRegistration(restartedWorker, probeA)));
            assertThat(getServiceCallNames())
                    .as("The earlier incarnation is reported as removed before the new one is reported as registered")
                    .endsWith("onWorkerRemoved", "onWorkerRegistered");
            assertThat(probeA.drainMessages())
                    .as("The new incarnation must get a reply")
                    .containsExactly(new RegisteredWorker(restartedWorker, MASTER_ADDRESS));
        }

        @Test
        void ignoresAStaleRegistration() {
            master.tell(createRegistration(createWorkerId("host-a", 2), probeB), probeB);
            master.tell(createRegistration(WORKER_A, probeA), probeA);

            assertThat(probeA.drainMessages())
                    .as("Rule 1: a stale registration gets no reply")
                    .isEmpty();
            assertCallCount(
                    "A stale registration must not be passed to services",
                    0,
                    ServiceCall.of("onWorkerRegistered", createRegistration(WORKER_A, probeA)));
            assertThat(removedWorkers)
                    .as("A stale registration removes no worker")
                    .isEmpty();
        }

        @Test
        void delegatesOtherMessagesToMasterServices() {
            master.tell(RecordingMasterServices.SERVICE_MESSAGE);
            master.tell("unknown message");

            assertCallCount("preStart must call services.start once", 1, ServiceCall.of("start"));
            assertThat(master.getUnhandledMessages())
                    .as("A message is unhandled only if services.handle returns false")
                    .containsExactly("unknown message");
        }

        @Test
        void notifiesMasterServicesBeforeItReplies() {
            List<Object> earlyReplies = new ArrayList<>();
            services.listener = _ -> earlyReplies.addAll(probeA.drainMessages());

            master.tell(createRegistration(WORKER_A, probeA), probeA);

            assertThat(earlyReplies)
                    .as("The reply must be sent after services.onWorkerRegistered returns")
                    .isEmpty();
        }

        @Test
        void repliesToEachRequest_sOwnRef() {
            for (WorkerId worker : List.of(WORKER_A, WORKER_A, createWorkerId("host-a", 2))) {
                TestProbe ref = TestProbe.of("host-a");
                RegisterWorker request = createRegistration(worker, ref);
                master.tell(request, probeB);

                assertThat(ref.drainMessages())
                        .as("Reply to request.ref() for a new, a duplicate and a restarted worker")
                        .containsExactly(new RegisteredWorker(worker, MASTER_ADDRESS));
                assertCallCount(
                        "Each request is passed to services once", 1, ServiceCall.of("onWorkerRegistered", request));
            }
            assertThat(probeB.drainMessages()).as("sender() gets no reply").isEmpty();
        }

        @Test
        void registersAWorkerOnlyOnceItIsPersisted() {
            List<Runnable> callbacks = new ArrayList<>();
            services.persistence = callbacks::add;
            master.tell(createRegistration(WORKER_A, probeA), probeA);
            master.tell(createRegistration(WORKER_B, probeB), probeB);
            assertThat(registry.getAliveWorkers())
                    .as("No registration is persisted yet")
                    .isEmpty();

            master.runWhileBusy(callbacks.getFirst());

            assertThat(probeA.drainMessages())
                    .as("A registration that completes during a later message gets its own reply")
                    .containsExactly(new RegisteredWorker(WORKER_A, MASTER_ADDRESS));
            assertThat(probeB.drainMessages())
                    .as("The second registration is not persisted yet")
                    .isEmpty();
        }
    }

    @Nested
    @Step(number = 2, title = "Handle heartbeats and timeouts")
    class HeartbeatTimeout {
        @Test
        void forwardsAHeartbeatToMasterServicesWithoutReplying() {
            registerWorker(WORKER_A, probeA);
            Heartbeat heartbeat = new Heartbeat(WORKER_A, probeA, IDLE_STATUS);
            master.tell(heartbeat, probeA);

            assertCallCount(
                    "Each heartbeat must be passed to services.onHeartbeat",
                    1,
                    ServiceCall.of("onHeartbeat", heartbeat));
            assertThat(probeA.drainMessages())
                    .as("A heartbeat from a registered worker gets no reply")
                    .isEmpty();
        }

        @Test
        void removesATimedOutWorkerAtTheFirstSweep() {
            registerWorker(WORKER_A, probeA);

            master.getTime().advanceBy(WORKER_TIMEOUT);
            assertThat(removedWorkers)
                    .as("Rule 2: the timeout has not been exceeded yet")
                    .isEmpty();
            master.getTime().advanceBy(SWEEP_INTERVAL);
            assertThat(removedWorkers)
                    .as("Rule 3: a timer must trigger a sweep after every interval")
                    .containsExactly(WORKER_A);
            assertCallCount(
                    "The reason must be TIMED_OUT",
                    1,
                    ServiceCall.of("onWorkerRemoved", WORKER_A, WorkerRemovalReason.TIMED_OUT));
        }

        @Test
        void keepsAWorkerThatSendsHeartbeats() {
            registerWorker(WORKER_A, probeA);
            registerWorker(WORKER_B, probeB);

            sendHeartbeatsFor(ofSeconds(90));

            assertThat(removedWorkers)
                    .as("Rules 2 and 3: host-a sent heartbeats, and host-b did not")
                    .containsExactly(WORKER_B);
        }

        @Test
        void publishesAliveWorkersAfterASweepOnlyIfChanged() {
            master.getTime().advanceBy(SWEEP_INTERVAL);
            registerWorker(WORKER_A, probeA);
            registerWorker(WORKER_B, probeB);
            assertThat(publishedWorkerLists)
                    .as("Alive workers are published only in a sweep, not for each registration")
                    .isEmpty();

            sendHeartbeatsFor(ofSeconds(60));

            assertThat(publishedWorkerLists)
                    .as("The list of alive workers is published only when it has changed")
                    .containsExactly(List.of(WORKER_A, WORKER_B), List.of(WORKER_A));
        }

        @Test
        void publishesAliveWorkersAfterAWorkerIsReplaced() {
            registerWorker(WORKER_A, probeA);
            master.getTime().advanceBy(SWEEP_INTERVAL);
            registerWorker(createWorkerId("host-a", 2), probeA);
            master.getTime().advanceBy(SWEEP_INTERVAL);

            assertThat(publishedWorkerLists)
                    .as("Compare the worker ids, not only the worker count")
                    .hasSize(2);
        }

        @Test
        void sweepsAfterEverySweepInterval() {
            SeededValues.checkDurations("sweepInterval", ofMillis(1), ofDays(30), interval -> {
                startNewMaster(interval, new WorkerRegistry(interval.multipliedBy(10)));
                Cycles.checkCycles("sweep", number -> {
                    registerWorker(createWorkerId("host-" + number), probeA);
                    master.getTime().advanceBy(interval.minusNanos(1));
                    assertThat(publishedWorkerLists)
                            .as("The next sweep is due in 1 ns")
                            .hasSize(number - 1);
                    master.getTime().advanceBy(ofNanos(1));
                    assertThat(publishedWorkerLists)
                            .as("A sweep is due, and has a new worker to publish")
                            .hasSize(number);
                });
            });
        }

        @Test
        void reportsEveryTimedOutWorkerAndThenPublishesAnEmptyList() {
            registerWorker(WORKER_A, probeA);
            registerWorker(WORKER_B, probeB);
            master.getTime().advanceBy(WORKER_TIMEOUT.plus(SWEEP_INTERVAL));

            assertThat(removedWorkers)
                    .as("Rule 3: one sweep reports every timed-out worker")
                    .containsExactlyInAnyOrder(WORKER_A, WORKER_B);
            assertThat(publishedWorkerLists)
                    .as("The sweep that removes the last worker publishes an empty list")
                    .containsExactly(List.of(WORKER_A, WORKER_B), List.of());
            assertThat(getServiceCallNames())
                    .as("The alive workers are published after the removals are reported")
                    .endsWith("onWorkerRemoved", "onWorkerRemoved", "publishAliveWorkers");
            assertThat(probeA.drainMessages())
                    .as("A sweep sends no message to a worker")
                    .isEmpty();
        }

        @Test
        void measuresTheTimeoutFromTheLatestHeartbeatOrRegistration() {
            for (Object message :
                    List.of(new Heartbeat(WORKER_A, probeA, IDLE_STATUS), createRegistration(WORKER_A, probeA))) {
                startNewMaster(SWEEP_INTERVAL, new WorkerRegistry(WORKER_TIMEOUT.minusSeconds(2)));
                registerWorker(WORKER_A, probeA);
                master.getTime().advanceBy(SWEEP_INTERVAL.plusSeconds(2));
                master.tell(message, probeA);

                master.getTime().advanceBy(WORKER_TIMEOUT.minusSeconds(2));
                assertThat(removedWorkers)
                        .as(
                                "Rule 2: at this sweep, the last %s is exactly as old as the timeout",
                                message.getClass().getSimpleName())
                        .isEmpty();
                master.getTime().advanceBy(SWEEP_INTERVAL);
                assertThat(removedWorkers)
                        .as("Rule 3: the first sweep after the timeout removes the worker")
                        .containsExactly(WORKER_A);
            }
        }

        @Test
        void reportsHundredsOfTimedOutWorkersInOneSweep() {
            IntStream.range(0, 300).forEach(number -> registerWorker(createWorkerId("host-" + number), probeA));
            List<WorkerId> workers = registry.getAliveWorkers();

            master.getTime().advanceBy(WORKER_TIMEOUT.plus(SWEEP_INTERVAL));

            assertThat(removedWorkers.stream().sorted().toList())
                    .as("Rule 3: one sweep reports every timed-out worker")
                    .isEqualTo(workers);
            assertThat(publishedWorkerLists)
                    .as("A published list has every alive worker, in id order")
                    .containsExactly(workers, List.of());
        }
    }

    @Nested
    @Step(number = 3, title = "Handle unknown and deregistered workers")
    class Reregistration {
        @Test
        void asksAnEvictedWorkerToReconnectForSpark3736() {
            registerWorker(WORKER_A, probeA);
            master.getTime().advanceBy(WORKER_TIMEOUT.plus(SWEEP_INTERVAL));
            master.tell(new Heartbeat(WORKER_A, probeA, IDLE_STATUS), probeA);

            assertThat(probeA.drainMessages())
                    .as("Rule 5 (SPARK-3736): a heartbeat from a removed worker must get ReconnectWorker")
                    .containsExactly(new ReconnectWorker(WORKER_A));
        }

        @Test
        void asksAnUnknownWorkerToReconnectWithoutRegisteringIt() {
            master.tell(new Heartbeat(WORKER_A, probeA, IDLE_STATUS), probeB);

            assertThat(probeA.drainMessages())
                    .as("Rule 5: an unknown worker must get ReconnectWorker. Reply to heartbeat.ref()")
                    .containsExactly(new ReconnectWorker(WORKER_A));
            assertThat(registry.getAliveWorkers())
                    .as("A heartbeat must not register a worker")
                    .isEmpty();
            assertThat(getServiceCallNames())
                    .as("An unknown worker's heartbeat must not be passed to services")
                    .doesNotContain("onHeartbeat");
        }

        @Test
        void removesADeregisteredWorkerImmediatelyAndOnce() {
            registerWorker(WORKER_A, probeA);
            master.tell(new DeregisterWorker(WORKER_A));
            assertThat(registry.getAliveWorkers())
                    .as("A deregistered worker must be removed from the registry")
                    .isEmpty();
            assertThat(removedWorkers)
                    .as("The first DeregisterWorker must be reported to onWorkerRemoved")
                    .containsExactly(WORKER_A);

            master.tell(new DeregisterWorker(WORKER_A));

            assertThat(removedWorkers)
                    .as("A duplicate DeregisterWorker must not be reported again")
                    .containsExactly(WORKER_A);
            assertCallCount(
                    "The reason must be DEREGISTERED",
                    1,
                    ServiceCall.of("onWorkerRemoved", WORKER_A, WorkerRemovalReason.DEREGISTERED));
        }

        @Test
        void keepsMasterServicesConsistentInAnySequenceOfMessages() {
            CallSequence.checkRandomSequences(
                    30, 40, calls -> new MasterMessageChecker(createContext()).addOperations(calls));
        }

        @Test
        void retainsNothingOfRemovedWorkers() {
            Master actor = (Master)
                    Props.of(() -> new Master(ClusterTestData.createMasterSettings(1), registry, _ -> services))
                            .newActor(master);
            Reachability.of(actor, master, probeA, registry, services)
                    .assertNoGrowth("A removed worker is released", 20, number -> {
                        WorkerId worker = createWorkerId("host-" + number);
                        actor.receive(createRegistration(worker, probeA));
                        actor.receive(new Heartbeat(worker, probeA, IDLE_STATUS));
                        actor.receive(new DeregisterWorker(worker));
                        actor.receive(new Heartbeat(worker, probeA, IDLE_STATUS));
                    });
        }

        @Test
        void publishesAListThatDiffersOnlyInASimilarId() {
            SimilarIds.checkStringPairs(host -> createWorkerId(host), (first, second) -> {
                startNewMaster(SWEEP_INTERVAL, new WorkerRegistry(WORKER_TIMEOUT));
                for (WorkerId worker : List.of(first, second)) {
                    registerWorker(worker, probeA);
                    master.getTime().advanceBy(SWEEP_INTERVAL);
                    master.tell(new DeregisterWorker(worker));
                }

                assertThat(publishedWorkerLists)
                        .as("Compare the lists of alive workers with equals")
                        .containsExactly(List.of(first), List.of(second));
            });
        }
    }

    @Nested
    @Step(number = 4, title = "Detect a master pause")
    class PauseCompensation {
        @Test
        void evictsNoWorkerAfterAMasterPause() {
            SimulationRunner.runSeeds(3, sim -> {
                MembershipSimulation cluster = new MembershipSimulation(sim);
                cluster.addMaster();
                cluster.addStubWorkers(2);
                sim.injectFault(Fault.ofPause(MembershipSimulation.MASTER_NODE)
                        .withDelay(ofSeconds(12))
                        .withDuration(ofSeconds(25)));
                sim.runFor(ofSeconds(45));
                cluster.assertAllRegisteredWithin(Duration.ZERO);
            });
        }

        @Test
        void evictsNoWorkerAtALateSweep() {
            registerWorker(WORKER_A, probeA);
            master.getTime().simulatePause(ofMinutes(5));
            sendHeartbeatsFor(ofSeconds(30));

            assertThat(removedWorkers)
                    .as("Rule 4: a pause of the master must not count toward a worker's timeout")
                    .isEmpty();
        }

        @Test
        void stillRemovesAWorkerThatDiedDuringThePause() {
            registerWorker(WORKER_A, probeA);
            master.getTime().simulatePause(ofMinutes(5));
            master.getTime().advanceBy(WORKER_TIMEOUT.plus(SWEEP_INTERVAL).plus(SWEEP_INTERVAL));

            assertThat(removedWorkers)
                    .as("Rule 3: a pause delays the removal of a dead worker, but must not prevent it")
                    .containsExactly(WORKER_A);
        }

        @Test
        void removesDeadWorkersEvenIfEverySweepIsLate() {
            registerWorker(WORKER_A, probeA);
            for (int sweep = 0; sweep < 12; sweep++) {
                master.getTime().simulatePause(SWEEP_INTERVAL.multipliedBy(3));
            }

            assertThat(removedWorkers)
                    .as("Rule 3: a dead worker must time out even if every sweep is late. Run a late sweep too, and "
                            + "compensate only for the time beyond sweepInterval")
                    .containsExactly(WORKER_A);
        }

        @Test
        void keepsLiveWorkersAndRemovesDeadOnesUnderAnyFaults() {
            SimulationRunner.runSeeds(8, sim -> {
                MembershipSimulation cluster = new MembershipSimulation(sim);
                cluster.addMaster();
                List<String> workers = cluster.addStubWorkers(3);
                sim.injectShrinkableFaults(FaultProfile.ofWindow(ofSeconds(60))
                        .withFaults(Fault.NETWORK, workers)
                        .withFaults(Fault.PROCESS, workers)
                        .withFaults(Fault.PROCESS, List.of(MembershipSimulation.MASTER_NODE))
                        .withPermanentCrashes(workers));
                cluster.assertAllRegisteredWithin(ofSeconds(40));
            });
        }

        @Test
        void compensatesForExactlyTheDelayOfEachLateSweep() {
            SeededValues.checkDurations("the delay of a sweep", Duration.ZERO, ofDays(30), delay -> {
                startNewMaster(SWEEP_INTERVAL, new WorkerRegistry(WORKER_TIMEOUT));
                master.getTime().advanceBy(SWEEP_INTERVAL.minusNanos(1));
                registerWorker(WORKER_A, probeA);
                master.getTime().advanceBy(ofNanos(1));
                registerWorker(WORKER_B, probeB);

                runSweeps(delay, Duration.ZERO, delay, delay);

                assertThat(removedWorkers)
                        .as("Rules 3 and 4: excluding three delays, host-a has exceeded the timeout by 1 ns and host-b "
                                + "has not. Compensate for exactly the time beyond sweepInterval")
                        .containsExactly(WORKER_A);
            });
        }

        @Test
        void measuresTheDelayOfTheFirstSweepFromTheStartOfTheMaster() {
            SeededValues.checkDurations("sweepInterval", ofMillis(1), ofDays(1), interval -> {
                startNewMaster(interval, new WorkerRegistry(interval.multipliedBy(2)));
                registerWorker(WORKER_A, probeA);

                master.getTime().simulatePause(interval.multipliedBy(10));
                master.getTime().advanceBy(interval);
                assertThat(removedWorkers)
                        .as("Rule 4: the timeout is two intervals, and two have elapsed outside the pause")
                        .isEmpty();
                master.getTime().advanceBy(interval);
                assertThat(removedWorkers)
                        .as("Rule 3: the timeout is two intervals, and three have elapsed outside the pause")
                        .containsExactly(WORKER_A);
            });
        }

        @Test
        void removesATimedOutWorkerInALateSweep() {
            registerWorker(WORKER_A, probeA);
            master.getTime().advanceBy(WORKER_TIMEOUT);

            runSweeps(ofMinutes(5));

            assertThat(removedWorkers)
                    .as("Rule 3: the worker has exceeded the timeout even without the delay of this sweep")
                    .containsExactly(WORKER_A);
        }

        @Test
        void evictsNoWorkerAfterAPauseInsideASweep() {
            List<Duration> remainingPauses = new ArrayList<>(List.of(ofMinutes(5)));
            startNewMasterWithPauseListener(_ -> {
                if (!remainingPauses.isEmpty()) {
                    master.getTime().simulatePause(remainingPauses.removeFirst());
                }
            });
            registerWorker(WORKER_A, probeA);

            runSweeps(ofSeconds(1));

            assertThat(removedWorkers)
                    .as("Rule 4: the master paused inside a sweep. Use now for the whole sweep, not a later time")
                    .isEmpty();
        }

        @Test
        void compensatesForAPauseWhileItReportsARemoval() {
            registerWorker(WORKER_B, probeB);
            master.getTime().advanceBy(WORKER_TIMEOUT);
            registerWorker(WORKER_A, probeA);
            services.listener = call -> {
                if (call.equals(ServiceCall.of("onWorkerRemoved", WORKER_B, WorkerRemovalReason.TIMED_OUT))) {
                    master.getTime().simulatePause(ofMinutes(5));
                }
            };

            master.runWhileBusy(() -> master.getTime().advanceBy(SWEEP_INTERVAL));
            master.getTime().advanceBy(SWEEP_INTERVAL);

            assertThat(removedWorkers)
                    .as("Rule 4: the master paused in onWorkerRemoved. Store now as the time of the sweep")
                    .containsExactly(WORKER_B);
        }

        @Test
        void compensatesForNothingInAnEarlySweep() {
            List<Duration> pauses = new ArrayList<>();
            startNewMasterWithPauseListener(pauses::add);
            registerWorker(WORKER_A, probeA);

            master.runWhileBusy(() -> master.getTime().advanceBy(SWEEP_INTERVAL.plusSeconds(2)));
            master.getTime().advanceBy(SWEEP_INTERVAL.multipliedBy(3));

            assertThat(pauses)
                    .as("Rule 4: the nonzero pauses, if one Sweep waits 2 s in the mailbox and the next is on time")
                    .filteredOn(pause -> !pause.isZero())
                    .containsExactly(ofSeconds(2));
        }

        @Test
        void followsRules1To5InAnySequenceOfMessagesAndPauses() {
            CallSequence.checkRandomSequences(
                    80, 40, calls -> new MasterMessageChecker(createContext()).addOperationsWithPauses(calls));
        }

        @Test
        void compensatesForAPauseImmediatelyAfterASweepReadsTheClock() {
            AtomicReference<Duration> nextOffset = new AtomicReference<>(Duration.ZERO);
            AtomicReference<Duration> currentOffset = new AtomicReference<>(Duration.ZERO);
            startNewMasterWithClock(() -> {
                Duration offset = currentOffset.getAndSet(nextOffset.get());
                return master.getTime().now().plus(offset);
            });
            registerWorker(WORKER_A, probeA);
            nextOffset.set(ofMinutes(5));

            master.getTime().advanceBy(SWEEP_INTERVAL.multipliedBy(2));

            assertThat(removedWorkers)
                    .as("Rule 4: the master paused just after a sweep read the clock. Use now, not a second read")
                    .isEmpty();
        }

        /** Replaces the master with one that reads {@code clock}. Its timers still use {@code master.getTime()}. */
        private void startNewMasterWithClock(Clock clock) {
            master = createContext();
            InvocationHandler handler = (_, method, arguments) ->
                    method.getName().equals("getClock") ? clock : method.invoke(master, arguments);
            ActorContext context = (ActorContext) Proxy.newProxyInstance(
                    ActorContext.class.getClassLoader(), new Class<?>[] {ActorContext.class}, handler);
            MasterSettings settings = new MasterSettings(MASTER_ADDRESS, 1, SWEEP_INTERVAL, WORKER_TIMEOUT);
            Props props = Props.of(() -> new Master(settings, registry, _ -> services));
            master.start(Props.of(() -> new Actor() {
                @Override
                public void preStart() throws Exception {
                    Actor delegate = props.newActor(context);
                    context.become(delegate);
                    delegate.preStart();
                }

                @Override
                public void receive(Object message) {
                    unhandled(message);
                }
            }));
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(Master.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidLocks()
                    .forbidThreadCreation()
                    .forbidSystemClock();
        }
    }

    /** Replaces the master. Its clock does not start at zero, as a real one does not. */
    private void startNewMaster(Duration sweepInterval, LivenessMonitor newRegistry) {
        registry = newRegistry;
        removedWorkers.clear();
        publishedWorkerLists.clear();
        services.calls.clear();
        MasterSettings settings = new MasterSettings(MASTER_ADDRESS, 1, sweepInterval, WORKER_TIMEOUT);
        master = createContext();
        master.getTime().advanceBy(ofMillis(987_654));
        master.start(Props.of(() -> new Master(settings, newRegistry, _ -> services)));
    }

    /** Replaces the master, and calls {@code listener} after each {@code registry.compensateForPause}. */
    private void startNewMasterWithPauseListener(Consumer<Duration> listener) {
        LivenessMonitor delegate = new WorkerRegistry(WORKER_TIMEOUT);
        InvocationHandler handler = (_, method, arguments) -> {
            Object result = method.invoke(delegate, arguments);
            if (method.getName().equals("compensateForPause")) {
                listener.accept((Duration) arguments[0]);
            }
            return result;
        };
        startNewMaster(SWEEP_INTERVAL, (LivenessMonitor) Proxy.newProxyInstance(
                LivenessMonitor.class.getClassLoader(), new Class<?>[] {LivenessMonitor.class}, handler));
    }

    private void assertCallCount(String description, int expectedCount, ServiceCall call) {
        assertThat(Collections.frequency(services.calls, call))
                .as("%s. The number of calls to %s among %s", description, call, services.calls)
                .isEqualTo(expectedCount);
    }

    private List<String> getServiceCallNames() {
        return services.calls.stream().map(ServiceCall::method).toList();
    }

    /** Runs one sweep for each of {@code delays}, late by that duration. */
    private void runSweeps(Duration... delays) {
        for (Duration delay : delays) {
            master.getTime().simulatePause(SWEEP_INTERVAL.plus(delay));
        }
    }

    private void registerWorker(WorkerId id, TestProbe worker) {
        master.tell(createRegistration(id, worker), worker);
        worker.drainMessages();
    }

    /** Advances the clock by {@code duration}, with heartbeats from {@code WORKER_A} only. */
    private void sendHeartbeatsFor(Duration duration) {
        for (long heartbeatIndex = 0; heartbeatIndex < duration.dividedBy(HEARTBEAT_INTERVAL); heartbeatIndex++) {
            master.getTime().advanceBy(HEARTBEAT_INTERVAL);
            master.tell(new Heartbeat(WORKER_A, probeA, IDLE_STATUS), probeA);
        }
    }
}
