package workbook.cluster.tutorial;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.actors.api.Props;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.kit.time.Cancellable;
import workbook.kit.time.MonotonicTime;
import workbook.testkit.CallSequence;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Reachability;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("05")
@Tag("5.4")
class TutorialMasterTest {
    /** A realistic value of {@code System.currentTimeMillis()}. */
    private static final long STARTED_AT_MILLIS = 1_700_000_000_000L;

    private final TestActorContext master = new TestActorContext();
    private final TestProbe worker = TestProbe.of("worker");
    private final Props props = Props.of(() -> new TutorialMaster(this::scheduleRepeatedly, this::currentTimeMillis));

    @BeforeEach
    void startMaster() {
        master.start(props);
    }

    @Nested
    @Step(number = 1, title = "A healthy worker is removed")
    class PrematureEviction {
        @Test
        void keepsAWorkerThatRegisteredJustBeforeACheck() {
            master.getTime().advanceBy(ofSeconds(4));
            registerWorker("host-a", 4);
            master.getTime().advanceBy(ofSeconds(1));

            assertThat(requestWorkerSummary().workerCount())
                    .as("Rule 2: the worker registered 1 s ago, and its first heartbeat is not due yet")
                    .isEqualTo(1);
        }

        @Test
        void removesAWorkerThatNeverSendsAHeartbeat() {
            registerWorker("host-a", 4);

            master.getTime().advanceBy(TutorialMaster.TIMEOUT);
            assertThat(requestWorkerSummary().workerCount())
                    .as("Rule 2: a worker is still alive at exactly the timeout")
                    .isEqualTo(1);
            master.getTime().advanceBy(TutorialMaster.CHECK_INTERVAL);
            assertThat(requestWorkerSummary().workerCount())
                    .as("Rule 3: a worker can die before its first heartbeat")
                    .isZero();
        }

        @Test
        void sumsTheResourcesOfItsWorkers() {
            registerWorker("host-a", 4);
            registerWorker("host-b", 2);
            master.tell("unknown message");

            assertThat(requestWorkerSummary())
                    .as("The summary has the worker count, and the sums of cores and memory")
                    .isEqualTo(new TutorialMessage.WorkerSummary(2, 6, 2048));
            assertThat(master.getUnhandledMessages())
                    .as("Only a message of an unknown type is unhandled")
                    .containsExactly("unknown message");
        }

        @Test
        void measuresTheTimeoutFromTheRegistrationInMilliseconds() {
            master.getTime().advanceBy(TutorialMaster.CHECK_INTERVAL.minusMillis(1));
            registerWorker("host-a", 1);
            master.getTime().advanceBy(ofMillis(1));
            registerWorker("host-b", 2);

            master.getTime().advanceBy(TutorialMaster.TIMEOUT);

            assertThat(requestWorkerSummary())
                    .as("Rules 2 and 3: host-a (1 core) has exceeded the timeout by 1 ms, and host-b (2 cores) has not")
                    .isEqualTo(new TutorialMessage.WorkerSummary(1, 2, 1024));
        }

        @Test
        void removesHundredsOfWorkersInOneCheck() {
            IntStream.range(0, 300).forEach(number -> registerWorker("host-" + number, 200));
            assertThat(requestWorkerSummary())
                    .as("The summary includes every registered worker")
                    .isEqualTo(new TutorialMessage.WorkerSummary(300, 60_000, 300 * 1024));

            master.getTime().advanceBy(TutorialMaster.TIMEOUT.plus(TutorialMaster.CHECK_INTERVAL));

            assertThat(requestWorkerSummary())
                    .as("Rule 3: one check removes every timed-out worker")
                    .isEqualTo(new TutorialMessage.WorkerSummary(0, 0, 0));
        }

        @Test
        void removesAWorkerWhoseLastHeartbeatIsOfAnyAge() {
            for (long ageMillis : List.of(60_000L, (1L << 31) + 1000, (1L << 32) + 1000)) {
                registerWorker("host-a", 4);
                master.getTime().simulatePause(ofMillis(ageMillis));

                assertThat(requestWorkerSummary().workerCount())
                        .as("Rule 3: the worker count after a check, %d ms after the last heartbeat", ageMillis)
                        .isZero();
            }
        }
    }

    @Nested
    @Step(number = 2, title = "The master restarts repeatedly")
    class RestartLoop {
        @Test
        @DisplayName("a heartbeat from a removed worker must not throw: the master would restart with empty state,"
                + " and every later heartbeat would throw too")
        void asksARemovedWorkerToReconnectWithoutThrowing() {
            registerWorker("host-a", 4);
            master.getTime().advanceBy(ofSeconds(20));

            master.tell(new TutorialMessage.Heartbeat("host-a"), worker);

            assertThat(worker.drainMessages())
                    .as("Rule 5: without ReconnectWorker, a removed worker never registers again")
                    .containsExactly(new TutorialMessage.ReconnectWorker());
            assertThat(requestWorkerSummary().workerCount())
                    .as("A heartbeat must not register a worker, because it contains no resources")
                    .isZero();
        }

        @Test
        void repliesToEveryHeartbeatOfAWorkerThatNeverRegistered() {
            registerWorker("host-b", 2);
            Cycles.checkCycles("heartbeat", _ -> {
                TestProbe sender = TestProbe.of("host-a");
                master.tell(new TutorialMessage.Heartbeat("host-a"), sender);

                assertThat(sender.drainMessages())
                        .as("Rule 5: each heartbeat gets ReconnectWorker, because a reply may be lost")
                        .containsExactly(new TutorialMessage.ReconnectWorker());
            });
        }
    }

    @Nested
    @Step(number = 3, title = "Each restart leaks a scheduled task")
    class TimerLeak {
        @Test
        void hasOneCheckScheduledAfterThreeRestarts() {
            master.restart(props);
            master.restart(props);
            master.restart(props);

            assertThat(master.getTime().getPendingTaskCount())
                    .as("Exactly one periodic check must be scheduled after any number of restarts")
                    .isEqualTo(1);
            registerWorker("host-a", 4);
            master.getTime().advanceBy(TutorialMaster.TIMEOUT.plus(TutorialMaster.CHECK_INTERVAL));
            assertThat(requestWorkerSummary().workerCount())
                    .as("Rule 3: a restarted master must still check for timeouts")
                    .isZero();
        }

        @Test
        void cancelsItsScheduledTaskOnStop() {
            master.stop(master.self());

            assertThat(master.getTime().getPendingTaskCount())
                    .as("A stopped actor must cancel its scheduled task")
                    .isZero();
        }

        @Test
        void cancelsOnlyItsOwnScheduledTask() {
            TestActorContext otherMaster = new TestActorContext().start(props);
            otherMaster.stop(otherMaster.self());
            registerWorker("host-a", 4);

            master.getTime().advanceBy(TutorialMaster.TIMEOUT.plus(TutorialMaster.CHECK_INTERVAL));

            assertThat(requestWorkerSummary().workerCount())
                    .as("Rule 3: starting and stopping another master must not cancel this master's check")
                    .isZero();
        }

        @Test
        void checksTimeoutsOnlyInsideTheActor() {
            registerWorker("host-a", 4);
            master.getTime().advanceBy(TutorialMaster.TIMEOUT);

            master.runWhileBusy(() -> {
                master.tell(new TutorialMessage.Heartbeat("host-a"), worker);
                master.getTime().advanceBy(TutorialMaster.CHECK_INTERVAL);
            });

            assertThat(requestWorkerSummary().workerCount())
                    .as("The scheduled task runs outside the actor, so it may only send CheckTimeouts. A heartbeat "
                            + "that is already in the mailbox then keeps its worker")
                    .isEqualTo(1);
        }
    }

    @Nested
    @Step(number = 4, title = "A duplicate registration removes the worker")
    class DuplicateRegistration {
        @Test
        void keepsAWorkerThatRegisteredTwice() {
            registerWorker("host-a", 4);
            registerWorker("host-a", 4);
            for (int heartbeatIndex = 0; heartbeatIndex < 10; heartbeatIndex++) {
                master.getTime().advanceBy(ofSeconds(4));
                master.tell(new TutorialMessage.Heartbeat("host-a"), worker);
            }

            assertThat(worker.drainMessages())
                    .as("Rule 2: the worker sent every heartbeat, so it must stay registered")
                    .isEmpty();
            assertThat(requestWorkerSummary().workerCount())
                    .as("Rule 1: a worker that registered twice is counted once")
                    .isEqualTo(1);
        }

        @Test
        void countsAReregisteredWorkerOnceWithItsLatestResources() {
            registerWorker("host-a", 4);
            registerWorker("host-a", 8);

            assertThat(requestWorkerSummary())
                    .as("Rule 1: a worker has one WorkerInfo, with the resources of its latest registration")
                    .isEqualTo(new TutorialMessage.WorkerSummary(1, 8, 1024));
        }

        @Test
        void measuresTheTimeoutFromTheLatestRegistration() {
            for (int cores : List.of(4, 4, 8)) {
                registerWorker("host-a", cores);
                master.getTime().advanceBy(TutorialMaster.TIMEOUT);

                assertThat(requestWorkerSummary().workerCount())
                        .as("Rule 2: a repeated registration counts as a heartbeat")
                        .isEqualTo(1);
            }
        }

        @Test
        void distinguishesSimilarIds() {
            SimilarIds.checkStringPairs(id -> id, (first, second) -> {
                master.restart(props);
                registerWorker(first, 4);
                master.tell(new TutorialMessage.Heartbeat(second), worker);
                assertThat(worker.drainMessages())
                        .as("Rule 5: only the first id is registered, so a heartbeat with the second is unknown")
                        .containsExactly(new TutorialMessage.ReconnectWorker());
                List.of(second, SimilarIds.copyOf(first)).forEach(id -> registerWorker(id, 4));

                assertThat(requestWorkerSummary().workerCount())
                        .as("Rule 1: a repeated registration replaces only the worker with an equal id")
                        .isEqualTo(2);
            });
        }

        @Test
        void retainsNothingOfRemovedWorkers() {
            TestActorContext context = new TestActorContext();
            TutorialMaster actor = (TutorialMaster) props.newActor(context);
            Reachability.of(actor, context, this).assertNoGrowth("A removed worker is released", 20, number -> {
                actor.receive(new TutorialMessage.RegisterWorker("host-" + number, 4, 1024));
                actor.receive(new TutorialMessage.RegisterWorker("host-" + number, 4, 1024));
                master.getTime().advanceBy(TutorialMaster.TIMEOUT.plusMillis(1));
                actor.receive(new TutorialMessage.CheckTimeouts());
                actor.receive(new TutorialMessage.Heartbeat("host-" + number));
            });
        }

        @Test
        void followsRules1To5InAnySequenceOfMessages() {
            List<String> ids = List.of("host-a", "host-b");
            List<TutorialMessage.RegisterWorker> registrations = List.of(
                    new TutorialMessage.RegisterWorker("host-a", 4, 1024),
                    new TutorialMessage.RegisterWorker("host-b", 4, 1024),
                    new TutorialMessage.RegisterWorker("host-a", 4, 512),
                    new TutorialMessage.RegisterWorker("host-a", 2, 4096),
                    new TutorialMessage.RegisterWorker("host-a", 2, 1024),
                    new TutorialMessage.RegisterWorker("host-b", 0, 0));
            CallSequence.checkRandomSequences(100, 40, calls -> {
                master.restart(props);
                long startMillis = currentTimeMillis();
                Map<String, TutorialMessage.RegisterWorker> latestRegistrations = new HashMap<>();
                Map<String, Long> deadlines = new HashMap<>();
                calls.addCommand(
                        "tell(%s)",
                        registrations, registration -> {
                            master.tell(SimilarIds.copyOf(registration), worker);
                            assertThat(worker.drainMessages())
                                    .as("Every registration gets one reply")
                                    .containsExactly(new TutorialMessage.RegisteredWorker());
                            latestRegistrations.put(registration.id(), registration);
                            deadlines.put(registration.id(), currentTimeMillis() + TutorialMaster.TIMEOUT.toMillis());
                        });
                calls.addCommand(
                        "tell(Heartbeat(%s))",
                        ids, id -> {
                            master.tell(new TutorialMessage.Heartbeat(SimilarIds.copyOf(id)), worker);
                            assertThat(worker.drainMessages())
                                    .as("Rule 5: only an unregistered worker gets a reply: ReconnectWorker")
                                    .isEqualTo(
                                            deadlines.containsKey(id)
                                                    ? List.of()
                                                    : List.of(new TutorialMessage.ReconnectWorker()));
                            deadlines.replace(id, currentTimeMillis() + TutorialMaster.TIMEOUT.toMillis());
                        });
                calls.addCommand(
                        "advanceBy(%s)",
                        List.of(ofSeconds(5), ofSeconds(15), ofMillis(4999)), duration -> {
                            master.getTime().advanceBy(duration);
                            long lastCheckMillis = currentTimeMillis()
                                    - (currentTimeMillis() - startMillis) % TutorialMaster.CHECK_INTERVAL.toMillis();
                            deadlines.values().removeIf(deadline -> deadline < lastCheckMillis);
                            latestRegistrations.keySet().retainAll(deadlines.keySet());
                        });
                calls.addInvariant(
                        "Rules 1 to 3: the summary has the latest resources of each worker that no check timed out",
                        _ -> assertThat(requestWorkerSummary()).isEqualTo(sumResources(latestRegistrations.values())));
                calls.addFinalCheck("Every message was handled, and exactly one periodic check is scheduled", _ -> {
                    assertThat(master.getUnhandledMessages())
                            .as("The unhandled messages")
                            .isEmpty();
                    assertThat(master.getTime().getPendingTaskCount())
                            .as("The scheduled task count")
                            .isOne();
                });
            });
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(TutorialMaster.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidSystemClock();
        }
    }

    private void registerWorker(String id, int cores) {
        master.tell(new TutorialMessage.RegisterWorker(id, cores, 1024), worker);
        worker.expectMessage(TutorialMessage.RegisteredWorker.class);
    }

    private TutorialMessage.WorkerSummary requestWorkerSummary() {
        TestProbe requester = TestProbe.of("requester");
        master.tell(new TutorialMessage.CountWorkers(), requester);
        return requester.expectMessage(TutorialMessage.WorkerSummary.class);
    }

    private long currentTimeMillis() {
        return STARTED_AT_MILLIS
                + master.getTime().now().durationSince(MonotonicTime.START).toMillis();
    }

    private Cancellable scheduleRepeatedly(Duration interval, Runnable task) {
        AtomicReference<Cancellable> next = new AtomicReference<>();
        next.set(master.getTime().schedule(interval, () -> {
            next.set(scheduleRepeatedly(interval, task));
            task.run();
        }));
        return () -> next.get().cancel();
    }

    private static TutorialMessage.WorkerSummary sumResources(Collection<TutorialMessage.RegisterWorker> workers) {
        return new TutorialMessage.WorkerSummary(
                workers.size(),
                workers.stream().mapToInt(TutorialMessage.RegisterWorker::cores).sum(),
                workers.stream()
                        .mapToInt(TutorialMessage.RegisterWorker::memoryMiB)
                        .sum());
    }
}
