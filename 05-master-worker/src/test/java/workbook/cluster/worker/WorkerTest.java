package workbook.cluster.worker;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.fixtures.ClusterTestData.HEARTBEAT_INTERVAL;
import static workbook.cluster.fixtures.ClusterTestData.MASTER_ADDRESS;
import static workbook.cluster.fixtures.ClusterTestData.WORKER_RESOURCES;
import static workbook.cluster.fixtures.ClusterTestData.createExecutorSpec;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.actors.api.Actor;
import workbook.actors.api.Directive;
import workbook.actors.api.Props;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.cluster.api.protocol.AssignmentVersion;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.MasterMessage.DeregisterWorker;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.api.protocol.WorkerMessage.ExecutorAssignment;
import workbook.cluster.api.protocol.WorkerMessage.ReconnectWorker;
import workbook.cluster.api.protocol.WorkerMessage.RegisterWorkerFailed;
import workbook.cluster.api.protocol.WorkerMessage.RegisteredWorker;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.fixtures.MembershipSimulation;
import workbook.cluster.worker.WorkerEvent.Registered;
import workbook.cluster.worker.WorkerEvent.RegistrationLost;
import workbook.cluster.worker.WorkerEvent.RegistrationRejected;
import workbook.kit.net.Address;
import workbook.kit.sim.Fault;
import workbook.kit.sim.FaultProfile;
import workbook.testkit.CallSequence;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.SeededValues;
import workbook.testkit.Seeds;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;
import workbook.testkit.sim.SimulationRunner;

@Exercise
@Tag("05")
@Tag("5.3")
class WorkerTest {
    private static final WorkerId WORKER_ID = ClusterTestData.createWorkerId("host-a", 2);
    private static final Duration TIME_STEP = ofMillis(5);
    private static final List<Duration> BACKOFFS = Stream.of(250, 500, 1000, 2000, 4000, 4000, 4000)
            .map(Duration::ofMillis)
            .toList();

    private final List<WorkerEvent> events = new ArrayList<>();
    private TestActorContext worker = createContext();
    private TestProbe master = worker.actorSelection(ClusterProtocol.getMasterPath(MASTER_ADDRESS));
    private Consumer<WorkerEvent> listener = events::add;

    /** Override to use other timers. Called during construction, so it must not read a field. */
    TestActorContext createContext() {
        return new TestActorContext();
    }

    @BeforeEach
    void startWorker() {
        startNewWorker(HEARTBEAT_INTERVAL, Seeds.getFirstSeed());
    }

    @Nested
    @Step(number = 1, title = "Register with the master")
    class Registration {
        @Test
        void registersOnStart() {
            RegisterWorker request = master.expectMessage(RegisterWorker.class);

            assertThat(request.worker()).as("The request has settings.id()").isEqualTo(WORKER_ID);
            assertThat(request.ref()).as("The master replies to this ref").isEqualTo(worker.self());
            assertThat(request.total())
                    .as("The request has settings.resources()")
                    .isEqualTo(WORKER_RESOURCES);
            assertThat(request.heartbeatInterval())
                    .as("The request has settings.heartbeatInterval()")
                    .isEqualTo(HEARTBEAT_INTERVAL);
            assertThat(events)
                    .as("No event is published before RegisteredWorker arrives")
                    .isEmpty();
        }

        @Test
        void publishesRegisteredOnce() {
            Address advertised = new Address("master.example", 7077);
            worker.tell(new RegisteredWorker(WORKER_ID, advertised));
            worker.tell(new RegisteredWorker(WORKER_ID, advertised));

            assertThat(events)
                    .as("Registered is published once, with the master address from the reply")
                    .containsExactly(new Registered(advertised));
        }

        @Test
        void ignoresAReplyToAnEarlierIncarnation() {
            worker.tell(new RegisteredWorker(ClusterTestData.createWorkerId("host-a", 1), MASTER_ADDRESS));
            worker.tell("unknown message");

            assertThat(events).as("A reply to another incarnation is ignored").isEmpty();
            assertThat(worker.getUnhandledMessages())
                    .as("Only a message of an unknown type is unhandled")
                    .containsExactly("unknown message");
        }

        @Test
        void stopsWhenRegistrationIsRejected() {
            worker.tell(new RegisterWorkerFailed(WORKER_ID, "worker limit reached"));

            assertThat(events)
                    .as("A rejection is published with its reason")
                    .containsExactly(new RegistrationRejected("worker limit reached"));
            assertThat(worker.isStopped(worker.self()))
                    .as("A rejected worker stops")
                    .isTrue();
        }

        @Test
        void sendsOneRegistrationOnStart() {
            assertThat(master.drainMessages())
                    .as("A worker starts by sending one RegisterWorker")
                    .hasSize(1);
        }

        @Test
        void ignoresADuplicateReplyWithAnotherAddress() {
            acknowledgeRegistration();
            worker.tell(new RegisteredWorker(SimilarIds.copyOf(WORKER_ID), new Address("master.example", 7077)));

            assertThat(events)
                    .as("Registered is published once per registration")
                    .containsExactly(new Registered(MASTER_ADDRESS));
        }
    }

    @Nested
    @Step(number = 2, title = "Send heartbeats")
    class HeartbeatSending {
        @Test
        void sendsAHeartbeatAfterEveryInterval() {
            acknowledgeRegistration();
            worker.getTime().advanceBy(HEARTBEAT_INTERVAL.multipliedBy(10));

            assertThat(master.drainMessages(Heartbeat.class))
                    .as("Rule 7: one heartbeat for each interval, sent to the selection")
                    .hasSize(10)
                    .allMatch(heartbeat -> heartbeat.worker().equals(WORKER_ID)
                            && heartbeat.ref().equals(worker.self()));
        }

        @Test
        void keepsOneHeartbeatTimerForSpark54312() {
            acknowledgeRegistration();
            acknowledgeRegistration();
            acknowledgeRegistration();
            worker.getTime().advanceBy(HEARTBEAT_INTERVAL.multipliedBy(10));

            assertThat(master.drainMessages(Heartbeat.class))
                    .as("Rule 7 (SPARK-54312): a duplicate reply must not start another heartbeat timer")
                    .hasSize(10);
        }

        @Test
        void doesNotResetTheHeartbeatTimerOnDuplicateReplies() {
            acknowledgeRegistration();
            for (int second = 0; second < 30; second++) {
                worker.getTime().advanceBy(ofSeconds(1));
                worker.tell(new RegisteredWorker(WORKER_ID, MASTER_ADDRESS));
            }

            assertThat(master.drainMessages(Heartbeat.class))
                    .as("Rule 7: restarting the timer for each reply delays the next heartbeat")
                    .hasSize(10);
        }

        @Test
        void reportsFreeResourcesInEachHeartbeat() {
            acknowledgeRegistration();
            assignExecutor(createExecutorSpec(1, WORKER_ID, 3));
            master.drainMessages();
            worker.getTime().advanceBy(HEARTBEAT_INTERVAL);

            assertThat(master.expectMessage(Heartbeat.class).status().free())
                    .as("Rule 7: a heartbeat contains the current status, not the status when the timer started")
                    .isEqualTo(new Resources(1, 1536));
        }

        @Test
        void sendsAHeartbeatImmediatelyWhenAnExecutorStartsOrStops() {
            acknowledgeRegistration();
            assignExecutor(createExecutorSpec(1, WORKER_ID, 3));
            assertThat(master.expectMessage(Heartbeat.class).status().running())
                    .as("Rule 7: the heartbeat lists the executor that has started")
                    .hasSize(1);
            assignExecutor(createExecutorSpec(1, WORKER_ID, 3));
            assertThat(master.drainMessages())
                    .as("An unchanged assignment triggers no heartbeat")
                    .isEmpty();

            worker.stop(worker.getChildren().get(0));
            assertThat(master.expectMessage(Heartbeat.class).status().free())
                    .as("Rule 7: the resources of a stopped executor are free")
                    .isEqualTo(WORKER_RESOURCES);
        }

        @Test
        void neverRestartsAnExecutor() {
            WorkerSettings settings =
                    new WorkerSettings(WORKER_ID, MASTER_ADDRESS, WORKER_RESOURCES, HEARTBEAT_INTERVAL);
            Actor workerActor = Props.of(() ->
                            new Worker(settings, ClusterTestData::createIdleExecutorProps, new Random(1), events::add))
                    .newActor(new TestActorContext());

            assertThat(workerActor.supervisorStrategy().decider().apply(new IllegalStateException()))
                    .as("A failed executor is stopped, because a restart would lose its data")
                    .isEqualTo(Directive.STOP);
        }

        @Test
        void sendsNoHeartbeatBeforeTheFirstReply() {
            worker.getTime().advanceBy(HEARTBEAT_INTERVAL.multipliedBy(3));

            assertThat(master.drainMessages(Heartbeat.class))
                    .as("RegisteredWorker starts the heartbeats")
                    .isEmpty();
        }

        @Test
        void usesAnyHeartbeatIntervalWithoutRounding() {
            SeededValues.checkDurations("heartbeatInterval", ofMillis(10), ofHours(1), interval -> {
                startNewWorker(interval, Seeds.getFirstSeed());
                assertThat(master.expectMessage(RegisterWorker.class).heartbeatInterval())
                        .as("The request has settings.heartbeatInterval()")
                        .isEqualTo(interval);
                acknowledgeRegistration();
                Cycles.checkCycles("heartbeat", _ -> {
                    worker.getTime().advanceBy(interval.minusNanos(1));
                    assertThat(master.drainMessages(Heartbeat.class))
                            .as("Rule 7: the next heartbeat is due in 1 ns")
                            .isEmpty();
                    worker.getTime().advanceBy(ofNanos(1));
                    assertThat(master.drainMessages(Heartbeat.class))
                            .as("Rule 7: one heartbeat is due")
                            .hasSize(1);
                });
            });
        }

        @Test
        void keepsTheHeartbeatScheduleWhenAnExecutorStarts() {
            acknowledgeRegistration();
            worker.getTime().advanceBy(ofSeconds(1));
            assignExecutor(createExecutorSpec(1, WORKER_ID, 3));
            master.drainMessages();
            worker.getTime().advanceBy(HEARTBEAT_INTERVAL.minusSeconds(1));

            assertThat(master.drainMessages(Heartbeat.class))
                    .as("Rule 7: an additional heartbeat neither adds a timer nor delays the periodic heartbeat")
                    .hasSize(1);
        }

        @Test
        void createsANewStatusForEachHeartbeat() {
            acknowledgeRegistration();
            worker.getTime().advanceBy(HEARTBEAT_INTERVAL.multipliedBy(3));

            assertThat(master.drainMessages(Heartbeat.class))
                    .map(heartbeat -> heartbeat.status().sequence())
                    .as("Rule 7: each heartbeat needs a new createStatus(), with a new sequence number")
                    .doesNotHaveDuplicates();
        }
    }

    @Nested
    @Step(number = 3, title = "Retry with exponential backoff")
    class RegistrationRetry {
        @Test
        void doublesTheBackoffUpToMaxBackoff() {
            assertDelaysWithinBackoffs();
        }

        @Test
        void addsJitterToEachRetryDelay() {
            List<Duration> delays = measureRetryDelays(30).subList(10, 30);

            assertThat(Set.copyOf(delays))
                    .as("Rule 6: without jitter, all workers retry at the same time after a master failure")
                    .hasSizeGreaterThan(5);
        }

        @Test
        void keepsRetryingAfterAnHour() {
            assertThat(measureRetryDelays(70).subList(4, 70))
                    .as("Rule 6: the backoff stays at MAX_BACKOFF. Check the doubling for overflow")
                    .allSatisfy(delay -> assertDelayWithinBackoff(delay, Worker.MAX_BACKOFF));
            worker.getTime().advanceBy(Duration.ofHours(1));

            assertThat(measureRetryDelays(5).subList(1, 5))
                    .as("Rule 6: the backoff stays at MAX_BACKOFF. Check the doubling for overflow")
                    .allSatisfy(delay -> assertDelayWithinBackoff(delay, Worker.MAX_BACKOFF));
        }

        @Test
        void stopsRetryingOnceRegistered() {
            measureRetryDelays(2);
            acknowledgeRegistration();
            worker.getTime().advanceBy(ofMinutes(1));

            assertThat(master.drainMessages(RegisterWorker.class))
                    .as("RegisteredWorker must cancel the retry timer")
                    .isEmpty();
        }

        @Test
        void drawsEachDelayFromHalfToAllOfTheBackoff() {
            List<List<Duration>> delaysByWorker = Seeds.streamSeeds(50)
                    .mapToObj(seed -> {
                        startNewWorker(HEARTBEAT_INTERVAL, seed);
                        return measureRetryDelays(BACKOFFS.size());
                    })
                    .toList();

            List<Double> allFractions = new ArrayList<>();
            for (int index = 0; index < BACKOFFS.size(); index++) {
                Duration backoff = BACKOFFS.get(index);
                List<Double> fractions = new ArrayList<>();
                for (List<Duration> delays : delaysByWorker) {
                    assertDelayWithinBackoff(delays.get(index), backoff);
                    fractions.add((double) delays.get(index).toNanos() / backoff.toNanos());
                }
                assertThat(Collections.max(fractions) - Collections.min(fractions))
                        .as(
                                "Rule 6: the range of delay / backoff in retry %d of 50 workers. Use the random field",
                                index + 1)
                        .isGreaterThan(0.25);
                allFractions.addAll(fractions);
            }
            assertThat(Collections.min(allFractions))
                    .as("Rule 6: the smallest of 350 random fractions from 0.5 to 1")
                    .isLessThan(0.55);
            assertThat(Collections.max(allFractions))
                    .as("Rule 6: the greatest of 350 random fractions from 0.5 to 1")
                    .isGreaterThan(0.95);
        }

        @Test
        void createsANewStatusForEachRetry() {
            worker.getTime().advanceBy(ofSeconds(10));

            assertThat(master.drainMessages(RegisterWorker.class))
                    .map(request -> request.status().sequence())
                    .as("Rule 5 (SPARK-13604): each registration needs a new createStatus(), with a new sequence")
                    .doesNotHaveDuplicates();
        }
    }

    @Nested
    @Step(number = 4, title = "Reregister and deregister")
    class Reregistration {
        @Test
        void reregistersOnReconnectWorker() {
            acknowledgeRegistration();
            worker.tell(new ReconnectWorker(WORKER_ID));

            assertThat(master.drainMessages(RegisterWorker.class))
                    .as("Rule 5: ReconnectWorker must trigger an immediate registration")
                    .hasSize(1);
            acknowledgeRegistration();
            assertThat(events)
                    .as("The listener is notified of each registration and of its loss")
                    .containsExactly(
                            new Registered(MASTER_ADDRESS), new RegistrationLost(), new Registered(MASTER_ADDRESS));
            worker.getTime().advanceBy(HEARTBEAT_INTERVAL.multipliedBy(10));
            assertThat(master.drainMessages(Heartbeat.class))
                    .as("Rule 7: still one heartbeat for each interval")
                    .hasSize(10);
        }

        @Test
        void reportsRunningExecutorsOnReregistrationForSpark13604() {
            ExecutorSpec runningExecutor = createExecutorSpec(1, WORKER_ID, 3);
            acknowledgeRegistration();
            assignExecutor(runningExecutor);
            master.drainMessages();
            worker.tell(new ReconnectWorker(WORKER_ID));

            assertThat(master.drainMessages(RegisterWorker.class))
                    .flatExtracting(request -> request.status().running())
                    .map(RunningExecutor::spec)
                    .as("Rule 5 (SPARK-13604): a new registration must list the running executors")
                    .containsExactly(runningExecutor);
        }

        @Test
        void reregistersOnceForRepeatedReconnectRequests() {
            acknowledgeRegistration();
            worker.tell(new ReconnectWorker(WORKER_ID));
            worker.tell(new ReconnectWorker(WORKER_ID));

            assertThat(master.drainMessages(RegisterWorker.class))
                    .as("ReconnectWorker is ignored while a registration is in progress")
                    .hasSize(1);
        }

        @Test
        void resetsTheBackoffOnReregistration() {
            measureRetryDelays(6);
            acknowledgeRegistration();
            worker.tell(new ReconnectWorker(WORKER_ID));

            assertDelayWithinBackoff(measureRetryDelays(1).get(0), Worker.INITIAL_BACKOFF);
        }

        @Test
        void deregistersOnStop() {
            worker.stop(worker.self());

            assertThat(master.drainMessages(DeregisterWorker.class))
                    .as("Without DeregisterWorker, the master detects a shutdown only after the timeout")
                    .containsExactly(new DeregisterWorker(WORKER_ID));
        }

        @Test
        void registersWithALateOrRestartedMaster() {
            SimulationRunner.runSeeds(3, sim -> {
                MembershipSimulation cluster = new MembershipSimulation(sim);
                cluster.addWorkers(2);
                sim.runFor(ofSeconds(30));
                cluster.addMaster();
                cluster.assertAllRegisteredWithin(ofSeconds(5));
                sim.injectFault(Fault.ofCrash(MembershipSimulation.MASTER_NODE)
                        .withDelay(ofSeconds(1))
                        .withDuration(ofSeconds(10)));
                cluster.assertAllRegisteredWithin(ofSeconds(5));
            });
        }

        @Test
        void reregistersUnderAnyFaults() {
            SimulationRunner.runSeeds(10, sim -> {
                MembershipSimulation cluster = new MembershipSimulation(sim);
                cluster.addMaster();
                List<String> workers = cluster.addWorkers(3);
                sim.injectShrinkableFaults(FaultProfile.ofWindow(ofSeconds(60))
                        .withFaults(Fault.NETWORK, workers)
                        .withFaults(Fault.PROCESS, workers)
                        .withFaults(Fault.PROCESS, List.of(MembershipSimulation.MASTER_NODE)));
                cluster.assertAllRegisteredWithin(ofSeconds(40));
            });
        }

        @Test
        void retriesEveryReregistrationUntilItsReply() {
            acknowledgeRegistration();
            Cycles.checkCycles("reregistration", number -> {
                Address advertised = new Address("master-" + number, 7077);
                events.clear();
                worker.tell(new ReconnectWorker(SimilarIds.copyOf(WORKER_ID)), TestProbe.of("master-incarnation-ref"));
                assertThat(master.drainMessages(RegisterWorker.class))
                        .as("Rule 5: the worker immediately sends one registration to the selection")
                        .hasSize(1);
                assertDelaysWithinBackoffs();

                worker.tell(new RegisteredWorker(SimilarIds.copyOf(WORKER_ID), advertised));
                worker.tell(new RegisteredWorker(WORKER_ID, advertised));
                assertThat(events)
                        .as("Each registration is published once, with the address from its reply")
                        .containsExactly(new RegistrationLost(), new Registered(advertised));
                master.drainMessages();
                worker.getTime().advanceBy(HEARTBEAT_INTERVAL.multipliedBy(10));
                assertThat(master.drainMessages())
                        .as("Rules 6 and 7: after the reply, one heartbeat for each interval and no retry")
                        .hasOnlyElementsOfType(Heartbeat.class)
                        .hasSize(10);
            });
        }

        @Test
        void ignoresReconnectWorkerDuringAnyRegistration() {
            Cycles.checkCycles("registration", _ -> {
                events.clear();
                for (Duration backoff : BACKOFFS) {
                    master.drainMessages();
                    worker.tell(new ReconnectWorker(WORKER_ID));
                    assertThat(master.drainMessages())
                            .as("ReconnectWorker is ignored while a registration is in progress")
                            .isEmpty();
                    assertDelayWithinBackoff(measureRetryDelays(1).getFirst(), backoff);
                }
                assertThat(events)
                        .as("An ignored ReconnectWorker publishes no event")
                        .isEmpty();
                acknowledgeRegistration();
                worker.tell(new ReconnectWorker(WORKER_ID));
            });
        }

        @Test
        void publishesRegistrationLostBeforeItRegisters() {
            List<Object> earlyMessages = new ArrayList<>();
            acknowledgeRegistration();
            listener = _ -> earlyMessages.addAll(master.drainMessages());

            worker.tell(new ReconnectWorker(WORKER_ID));

            assertThat(earlyMessages)
                    .as("RegisterWorker must be sent after the listener is notified")
                    .isEmpty();
        }

        @Test
        void keepsItsExecutorsAndOffersItsTotalResourcesOnReregistration() {
            acknowledgeRegistration();
            assignExecutor(createExecutorSpec(1, WORKER_ID, 3));
            worker.tell(new ReconnectWorker(WORKER_ID));
            worker.getTime().advanceBy(ofSeconds(1));

            assertThat(worker.getChildren())
                    .as("The executors keep running during a registration")
                    .hasSize(1);
            assertThat(master.drainMessages(RegisterWorker.class))
                    .map(RegisterWorker::total)
                    .as("A registration has settings.resources(), including the resources in use")
                    .containsOnly(WORKER_RESOURCES);
        }

        @Test
        void followsRules5To7InAnySequenceOfMessages() {
            CallSequence.checkRandomSequences(60, 25, calls -> {
                startNewWorker(HEARTBEAT_INTERVAL, Seeds.getFirstSeed());
                new WorkerMessageChecker(WORKER_ID, worker, master, events).addOperations(calls);
            });
        }

        @Test
        void drawsNewJitterForEachReregistration() {
            Set<Duration> firstDelays = new HashSet<>();
            for (int count = 0; count < 30; count++) {
                acknowledgeRegistration();
                worker.tell(new ReconnectWorker(WORKER_ID));
                Duration delay = measureRetryDelays(1).getFirst();
                assertDelayWithinBackoff(delay, Worker.INITIAL_BACKOFF);
                firstDelays.add(delay);
            }

            assertThat(firstDelays)
                    .as("Rule 6: the distinct delays of the first retry in 30 registrations")
                    .hasSizeGreaterThan(5);
        }

        @Test
        void doesNotRestartAHeartbeatTimerThatContinuesDuringReregistration() {
            acknowledgeRegistration();
            worker.tell(new ReconnectWorker(WORKER_ID));
            worker.getTime().advanceBy(HEARTBEAT_INTERVAL.plusSeconds(1));
            boolean timerContinued = !master.drainMessages(Heartbeat.class).isEmpty();
            acknowledgeRegistration();

            worker.getTime().advanceBy(timerContinued ? HEARTBEAT_INTERVAL.minusSeconds(1) : HEARTBEAT_INTERVAL);

            assertThat(master.drainMessages(Heartbeat.class))
                    .as("Rule 7: the reply starts a stopped heartbeat timer, and does not delay an active one")
                    .hasSize(1);
        }

        @Test
        void deregistersAfterARejection() {
            worker.tell(new RegisterWorkerFailed(WORKER_ID, "worker limit reached"));

            assertThat(master.drainMessages(DeregisterWorker.class))
                    .as("postStop sends one DeregisterWorker, whatever the reason for the stop")
                    .containsExactly(new DeregisterWorker(WORKER_ID));
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(Worker.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidLocks()
                    .forbidThreadCreation()
                    .forbidSystemClock()
                    .forbidUnseededRandom();
        }
    }

    private void startNewWorker(Duration heartbeatInterval, long seed) {
        WorkerSettings settings = new WorkerSettings(WORKER_ID, MASTER_ADDRESS, WORKER_RESOURCES, heartbeatInterval);
        RandomGenerator random = new SplittableRandom(seed);
        events.clear();
        worker = createContext();
        master = worker.actorSelection(ClusterProtocol.getMasterPath(MASTER_ADDRESS));
        worker.start(Props.of(() -> new Worker(
                settings, ClusterTestData::createIdleExecutorProps, random, event -> listener.accept(event))));
    }

    /** Sends {@link RegisteredWorker} to the worker, and discards the messages that it has sent. */
    private void acknowledgeRegistration() {
        worker.tell(new RegisteredWorker(WORKER_ID, MASTER_ADDRESS), TestProbe.of("master-incarnation-ref"));
        master.drainMessages();
    }

    private void assignExecutor(ExecutorSpec executor) {
        worker.tell(new ExecutorAssignment(WORKER_ID, new AssignmentVersion(0, 1), List.of(executor)));
    }

    private void assertDelaysWithinBackoffs() {
        BACKOFFS.forEach(
                backoff -> assertDelayWithinBackoff(measureRetryDelays(1).getFirst(), backoff));
    }

    private static void assertDelayWithinBackoff(Duration delay, Duration backoff) {
        assertThat(delay)
                .as("Rule 6: the backoff doubles up to MAX_BACKOFF, and a delay is 0.5 to 1 times the backoff")
                .isBetween(backoff.dividedBy(2).minus(TIME_STEP), backoff.plus(TIME_STEP));
    }

    /** Returns the delays before the next {@code count} registrations, rounded up to {@code TIME_STEP}. */
    private List<Duration> measureRetryDelays(int count) {
        master.drainMessages();
        List<Duration> delays = new ArrayList<>();
        while (delays.size() < count) {
            Duration delay = Duration.ZERO;
            int requestCount;
            do {
                if (delay.compareTo(ofMinutes(1)) > 0) {
                    throw new AssertionError("Rule 6: a worker that starts before its master must keep retrying, but "
                            + "it sent no registration for 1 minute after these delays: " + delays);
                }
                worker.getTime().advanceBy(TIME_STEP);
                delay = delay.plus(TIME_STEP);
                requestCount = master.hasMessages()
                        ? master.drainMessages(RegisterWorker.class).size()
                        : 0;
            } while (requestCount == 0);
            assertThat(requestCount)
                    .as("Rule 6: the number of RegisterWorker messages in one retry")
                    .isOne();
            delays.add(delay);
        }
        return delays;
    }
}
