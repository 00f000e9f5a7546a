package workbook.cluster.master;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.fixtures.ClusterTestData.WORKER_TIMEOUT;
import static workbook.cluster.fixtures.ClusterTestData.atSecond;
import static workbook.cluster.fixtures.ClusterTestData.createWorkerId;
import static workbook.testkit.ExceptionAssertions.captureThrowable;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.cluster.api.protocol.WorkerId;
import workbook.kit.net.Address;
import workbook.kit.time.MonotonicTime;
import workbook.testkit.CallSequence;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Reachability;
import workbook.testkit.SeededValues;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("05")
@Tag("5.1")
class WorkerRegistryTest {
    private static final WorkerId WORKER_A = createWorkerId("host-a");
    private static final WorkerId WORKER_B = createWorkerId("host-b");
    private static final WorkerId WORKER_C = createWorkerId("host-c");

    private final LivenessMonitor registry = new WorkerRegistry(WORKER_TIMEOUT);

    @Nested
    @Step(number = 1, title = "Register and remove workers")
    class Registration {
        @Test
        void acceptsANewWorker() {
            assertThat(registry.getAliveWorkers())
                    .as("A new registry has no workers")
                    .isEmpty();

            assertThat(registry.registerWorker(WORKER_A, atSecond(0)))
                    .as("The first registration returns Accepted")
                    .isEqualTo(new RegistrationResult.Accepted());
            assertThat(registry.getAliveWorkers())
                    .as("An accepted worker is alive")
                    .containsExactly(WORKER_A);
        }

        @Test
        void listsWorkersInTheOrderOfTheirIds() {
            List.of(WORKER_C, WORKER_A, WORKER_B).forEach(worker -> registry.registerWorker(worker, atSecond(0)));

            assertThat(registry.getAliveWorkers())
                    .as("The list must be sorted by id, not by registration order or hash code")
                    .containsExactly(WORKER_A, WORKER_B, WORKER_C);
        }

        @Test
        void reportsARepeatedRegistrationAsDuplicate() {
            registry.registerWorker(WORKER_A, atSecond(0));

            assertThat(registry.registerWorker(createWorkerId("host-a"), atSecond(1)))
                    .as("Rule 1: a repeated registration with an equal id must return Duplicate")
                    .isEqualTo(new RegistrationResult.Duplicate());
            assertThat(registry.getAliveWorkers())
                    .as("Rule 1: a worker that registered twice is listed once")
                    .containsExactly(WORKER_A);
        }

        @Test
        void removesAWorkerOnce() {
            registry.registerWorker(WORKER_A, atSecond(0));
            registry.registerWorker(WORKER_B, atSecond(0));

            assertThat(registry.removeWorker(WORKER_A))
                    .as("removeWorker returns true for a registered worker")
                    .isTrue();
            assertThat(registry.removeWorker(WORKER_A))
                    .as("removeWorker returns false for an unregistered worker")
                    .isFalse();
            assertThat(registry.getAliveWorkers())
                    .as("removeWorker removes only the given worker")
                    .containsExactly(WORKER_B);
        }

        @Test
        void getAliveWorkersReturnsACopy() {
            registry.registerWorker(WORKER_A, atSecond(0));
            List<WorkerId> earlier = registry.getAliveWorkers();
            registry.registerWorker(WORKER_B, atSecond(0));

            assertThat(earlier).as("getAliveWorkers must return a copy").containsExactly(WORKER_A);
        }

        @Test
        void distinguishesAndSortsSimilarIds() {
            SimilarIds.checkStringPairs(host -> createWorkerId(host), WorkerRegistryTest::assertDistinctWorkers);
            assertDistinctWorkers(createWorkerId("host-b", 1), createWorkerId("host-a", 2));
            assertDistinctWorkers(
                    new WorkerId(new Address("host", 1000), 1), new WorkerId(new Address("host", 999), 1));
        }

        @Test
        void acceptsARemovedWorkerAgain() {
            Cycles.checkCycles("registration and removal", second -> {
                assertThat(registry.registerWorker(SimilarIds.copyOf(WORKER_A), atSecond(second)))
                        .as("A removed worker is new when it registers again")
                        .isEqualTo(new RegistrationResult.Accepted());
                assertThat(registry.removeWorker(SimilarIds.copyOf(WORKER_A)))
                        .as("removeWorker compares ids with equals")
                        .isTrue();
            });
        }

        @Test
        void isNotModifiedThroughAReturnedList() {
            registry.registerWorker(WORKER_A, atSecond(0));

            captureThrowable(registry.getAliveWorkers()::clear); // An unmodifiable copy is valid too.

            assertThat(registry.getAliveWorkers())
                    .as("getAliveWorkers must return a copy, but clearing it changed the next result")
                    .containsExactly(WORKER_A);
        }
    }

    @Nested
    @Step(number = 2, title = "Remove timed-out workers")
    class Expiry {
        @Test
        void keepsAWorkerAtExactlyTheTimeoutAndNoLonger() {
            registry.registerWorker(WORKER_A, atSecond(100));

            assertThat(registry.removeTimedOutWorkers(atSecond(120)))
                    .as("Rule 2: a newly registered worker is still alive at exactly the timeout")
                    .isEmpty();
            assertThat(registry.removeTimedOutWorkers(atSecond(120).plus(Duration.ofNanos(1))))
                    .as("Rule 3: the timeout is exceeded by 1 ns. Do not round the elapsed time")
                    .containsExactly(WORKER_A);
        }

        @Test
        void measuresTheTimeoutFromTheLastHeartbeat() {
            registry.registerWorker(WORKER_A, atSecond(0));
            registry.registerWorker(WORKER_B, atSecond(0));

            assertThat(registry.recordHeartbeat(WORKER_A, atSecond(15)))
                    .as("recordHeartbeat returns true for a registered worker")
                    .isTrue();
            assertThat(registry.removeTimedOutWorkers(atSecond(35)))
                    .as("Only host-b has exceeded the timeout")
                    .containsExactly(WORKER_B);
            assertThat(registry.removeTimedOutWorkers(atSecond(36)))
                    .as("Rule 3: the last heartbeat of host-a was 21 s ago")
                    .containsExactly(WORKER_A);
        }

        @Test
        void removesEveryTimedOutWorker() {
            List.of(WORKER_C, WORKER_A, WORKER_B).forEach(worker -> registry.registerWorker(worker, atSecond(0)));

            assertThat(registry.removeTimedOutWorkers(atSecond(21)))
                    .as("Rule 3: every timed-out worker is returned, in id order")
                    .containsExactly(WORKER_A, WORKER_B, WORKER_C);
            assertThat(registry.getAliveWorkers())
                    .as("A timed-out worker must be removed as well as returned")
                    .isEmpty();
        }

        @Test
        void countsADuplicateRegistrationAsAHeartbeat() {
            registry.registerWorker(WORKER_A, atSecond(0));
            registry.registerWorker(WORKER_A, atSecond(15));

            assertThat(registry.removeTimedOutWorkers(atSecond(30)))
                    .as("Rule 2: a duplicate registration counts as a heartbeat")
                    .isEmpty();
        }

        @Test
        void doesNotRegisterAWorkerByItsHeartbeat() {
            assertThat(registry.recordHeartbeat(WORKER_A, atSecond(0)))
                    .as("recordHeartbeat returns false for an unregistered worker")
                    .isFalse();
            assertThat(registry.getAliveWorkers())
                    .as("A heartbeat from an unknown worker must not register it")
                    .isEmpty();
        }

        @Test
        void acceptsAnExpiredWorkerAgain() {
            registry.registerWorker(WORKER_A, atSecond(0));
            registry.removeTimedOutWorkers(atSecond(21));

            assertThat(registry.recordHeartbeat(WORKER_A, atSecond(22)))
                    .as("recordHeartbeat returns false for a timed-out worker")
                    .isFalse();
            assertThat(registry.registerWorker(WORKER_A, atSecond(23)))
                    .as("A timed-out worker is new when it registers again")
                    .isEqualTo(new RegistrationResult.Accepted());
        }

        @Test
        void appliesAnyTimeoutWithoutRounding() {
            SeededValues.checkDurations("timeout", ofNanos(1), ofDays(36_500).plusNanos(1), timeout -> {
                LivenessMonitor monitor = new WorkerRegistry(timeout);
                MonotonicTime start = atSecond(7).plus(timeout).plus(ofNanos(999_999));
                monitor.registerWorker(WORKER_A, start);
                monitor.registerWorker(WORKER_B, start);
                monitor.recordHeartbeat(SimilarIds.copyOf(WORKER_B), start.plus(ofNanos(1)));

                assertTimeOutAfter(monitor, start.plus(timeout), WORKER_A);
                assertTimeOutAfter(monitor, start.plus(timeout).plus(ofNanos(1)), WORKER_B);
            });
        }

        @Test
        void returnsTimedOutWorkersInIdOrderInANewList() {
            registry.registerWorker(WORKER_C, atSecond(0));
            registry.registerWorker(WORKER_A, atSecond(1));
            registry.registerWorker(WORKER_B, atSecond(2));

            List<WorkerId> timedOut = registry.removeTimedOutWorkers(atSecond(30));

            assertThat(registry.removeTimedOutWorkers(atSecond(31)))
                    .as("A timed-out worker is returned once")
                    .isEmpty();
            assertThat(timedOut)
                    .as("The result is in id order, not in heartbeat order, and a later call does not change it")
                    .containsExactly(WORKER_A, WORKER_B, WORKER_C);
        }

        @Test
        void acceptsALateHeartbeatBeforeTheWorkerIsRemoved() {
            registry.registerWorker(WORKER_A, atSecond(0));

            assertThat(registry.recordHeartbeat(WORKER_A, atSecond(50)))
                    .as("A worker is registered until removeTimedOutWorkers or removeWorker removes it")
                    .isTrue();
            assertTimeOutAfter(registry, atSecond(70), WORKER_A);
        }

        @Test
        void appliesATimeoutOfZero() {
            LivenessMonitor monitor = new WorkerRegistry(Duration.ZERO);
            monitor.registerWorker(WORKER_A, atSecond(0));

            assertTimeOutAfter(monitor, atSecond(0), WORKER_A);
        }

        @Test
        void removesHundredsOfWorkersInOneCall() {
            List<WorkerId> workers = IntStream.rangeClosed(1, 300)
                    .mapToObj(number -> new WorkerId(new Address("host", number * 200), 1))
                    .toList();
            workers.reversed().forEach(worker -> registry.registerWorker(worker, atSecond(0)));

            assertThat(registry.getAliveWorkers())
                    .as("Every worker is listed, in id order")
                    .isEqualTo(workers);
            assertThat(registry.removeTimedOutWorkers(atSecond(21)))
                    .as("Rule 3: one call returns every timed-out worker, in id order")
                    .isEqualTo(workers);
        }
    }

    @Nested
    @Step(number = 3, title = "Replace an earlier incarnation")
    class Incarnations {
        private final WorkerId restartedWorkerB = createWorkerId("host-b", 2);

        @Test
        void replacesTheEarlierIncarnationOfARestartedWorker() {
            List.of(WORKER_A, WORKER_B, WORKER_C).forEach(worker -> registry.registerWorker(worker, atSecond(0)));

            assertThat(registry.registerWorker(restartedWorkerB, atSecond(5)))
                    .as("Rule 1: at most one incarnation is registered per address: the greatest")
                    .isEqualTo(new RegistrationResult.Replaced(WORKER_B));
            assertThat(registry.getAliveWorkers())
                    .as("Rule 1: only the earlier incarnation is removed")
                    .containsExactly(WORKER_A, restartedWorkerB, WORKER_C);
            assertThat(registry.removeTimedOutWorkers(atSecond(25)))
                    .as("The timeout of the new incarnation starts at its registration")
                    .containsExactly(WORKER_A, WORKER_C);
        }

        @Test
        void ignoresARegistrationFromAnEarlierIncarnation() {
            registry.registerWorker(restartedWorkerB, atSecond(0));

            assertThat(registry.registerWorker(WORKER_B, atSecond(15)))
                    .as("Rule 1: a delayed message from a dead process must not evict the newer incarnation")
                    .isEqualTo(new RegistrationResult.Stale());
            assertThat(registry.removeTimedOutWorkers(atSecond(21)))
                    .as("A stale registration must not count as a heartbeat")
                    .containsExactly(restartedWorkerB);
        }

        @Test
        void ignoresHeartbeatAndRemovalOfAnEarlierIncarnation() {
            registry.registerWorker(WORKER_B, atSecond(0));
            registry.registerWorker(restartedWorkerB, atSecond(0));

            assertThat(registry.recordHeartbeat(WORKER_B, atSecond(15)))
                    .as("The earlier incarnation is not registered")
                    .isFalse();
            assertThat(registry.removeWorker(WORKER_B))
                    .as("Removing the earlier incarnation must not remove the later one")
                    .isFalse();
            assertThat(registry.removeTimedOutWorkers(atSecond(21)))
                    .as("A heartbeat from the earlier incarnation does not count for the later one")
                    .containsExactly(restartedWorkerB);
        }

        @Test
        void distinguishesTwoWorkersOnOneHost() {
            WorkerId sameHostWorker = new WorkerId(new Address("host-b", 9000), 2);
            registry.registerWorker(sameHostWorker, atSecond(0));

            assertThat(registry.registerWorker(WORKER_B, atSecond(0)))
                    .as("Workers with different ports have different addresses")
                    .isEqualTo(new RegistrationResult.Accepted());
        }

        @Test
        void comparesIncarnationsOverTheirWholeRange() {
            WorkerId previous = createWorkerId("host-b", 0);
            registry.registerWorker(previous, atSecond(0));
            for (long incarnation :
                    List.of(1L, 9L, 10L, 1000L, 1L << 32, 1L << 33, Long.MAX_VALUE - 1, Long.MAX_VALUE)) {
                WorkerId worker = createWorkerId("host-b", incarnation);

                assertThat(List.of(
                                registry.registerWorker(SimilarIds.copyOf(worker), atSecond(0)),
                                registry.registerWorker(SimilarIds.copyOf(previous), atSecond(0)),
                                registry.registerWorker(SimilarIds.copyOf(worker), atSecond(0))))
                        .as("Rule 1: the results of registering %s, then %s, then the first again", worker, previous)
                        .containsExactly(
                                new RegistrationResult.Replaced(previous),
                                new RegistrationResult.Stale(),
                                new RegistrationResult.Duplicate());
                previous = worker;
            }
        }

        @Test
        void retainsNothingOfRemovedWorkers() {
            Reachability.of(registry).assertNoGrowth("A removed, replaced or timed-out worker is released", number -> {
                MonotonicTime now = atSecond(100L * number);
                registry.registerWorker(createWorkerId("restarted-" + number, 1), now);
                registry.registerWorker(createWorkerId("restarted-" + number, 2), now);
                registry.registerWorker(createWorkerId("removed-" + number), now);
                registry.removeWorker(createWorkerId("removed-" + number));
                registry.recordHeartbeat(createWorkerId("unknown-" + number), now);
                registry.removeTimedOutWorkers(now.plus(ofSeconds(21)));
            });
        }

        @Test
        void distinguishesSimilarAddressesWithDifferentIncarnations() {
            SimilarIds.checkStringPairs(
                    host -> host,
                    (first, second) -> assertDistinctWorkers(createWorkerId(first, 1), createWorkerId(second, 2)));
            SimilarIds.checkStringPairs(
                    host -> host,
                    (first, second) -> assertDistinctWorkers(createWorkerId(first, 2), createWorkerId(second, 1)));
            assertDistinctWorkers(
                    new WorkerId(new Address("host", 7078), 1), new WorkerId(new Address("host", 707), 2));
            assertDistinctWorkers(
                    new WorkerId(new Address("host", 707), 1), new WorkerId(new Address("host", 7078), 2));
            assertDistinctWorkers(new WorkerId(new Address("host1", 23), 1), new WorkerId(new Address("host", 123), 2));
        }
    }

    @Nested
    @Step(number = 4, title = "Compensate for a master pause")
    class PauseCompensation {
        @Test
        void compensateForPauseShiftsEveryLastHeartbeatTime() {
            registry.registerWorker(WORKER_A, atSecond(0));
            registry.registerWorker(WORKER_B, atSecond(8));

            registry.compensateForPause(ofSeconds(30), atSecond(40));

            assertThat(registry.removeTimedOutWorkers(atSecond(50)))
                    .as("Rule 4: the last heartbeat of host-a was 50 s ago, and the pause of 30 s does not count")
                    .isEmpty();
            assertThat(registry.removeTimedOutWorkers(atSecond(51)))
                    .as("Rule 3: the time before the pause still counts toward the timeout")
                    .containsExactly(WORKER_A);
            assertThat(registry.removeTimedOutWorkers(atSecond(59)))
                    .as("Rule 3: host-b has had no heartbeat for 21 s outside the pause")
                    .containsExactly(WORKER_B);
        }

        @Test
        void compensateForPauseNeverExceedsCurrentTime() {
            registry.registerWorker(WORKER_A, atSecond(39));

            registry.compensateForPause(ofSeconds(30), atSecond(40));

            assertThat(registry.removeTimedOutWorkers(atSecond(60)))
                    .as("Rule 4: the adjusted last heartbeat time is now, 40 s")
                    .isEmpty();
            assertThat(registry.removeTimedOutWorkers(atSecond(61)))
                    .as("Rule 3: the adjusted last heartbeat time must not be later than now")
                    .containsExactly(WORKER_A);
        }

        @Test
        void sumsPausesOfAnyDurationWithoutRounding() {
            SeededValues.checkDurations("pause", Duration.ZERO, ofDays(400), pause -> {
                LivenessMonitor monitor = new WorkerRegistry(WORKER_TIMEOUT);
                monitor.registerWorker(WORKER_A, atSecond(0));
                monitor.compensateForPause(pause, atSecond(1).plus(pause));
                MonotonicTime now = atSecond(2).plus(pause).plus(pause);
                monitor.compensateForPause(pause, now);
                monitor.registerWorker(WORKER_B, now);

                assertTimeOutAfter(monitor, now.plus(WORKER_TIMEOUT).plus(ofSeconds(-2)), WORKER_A);
                assertTimeOutAfter(monitor, now.plus(WORKER_TIMEOUT), WORKER_B);
            });
        }

        @Test
        void followsRules1To4InAnySequenceOfCalls() {
            CallSequence.checkRandomSequences(calls -> new RegistryCallChecker().addOperations(calls));
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(WorkerRegistry.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidSystemClock()
                    .forbidLocks();
        }
    }

    private static void assertDistinctWorkers(WorkerId first, WorkerId second) {
        LivenessMonitor monitor = new WorkerRegistry(WORKER_TIMEOUT);
        monitor.registerWorker(first, atSecond(0));

        assertThat(monitor.removeWorker(second))
                .as("removeWorker(%s), when only %s is registered", second, first)
                .isFalse();
        assertThat(monitor.registerWorker(second, atSecond(0)))
                .as("%s and %s have different addresses", first, second)
                .isEqualTo(new RegistrationResult.Accepted());
        assertThat(monitor.getAliveWorkers())
                .as("Both workers are listed, in the order of WorkerId.compareTo")
                .containsExactlyInAnyOrder(first, second)
                .isSorted();
    }

    /** Asserts that {@code worker} is alive at {@code deadline}, and is the only one to time out 1 ns later. */
    private static void assertTimeOutAfter(LivenessMonitor monitor, MonotonicTime deadline, WorkerId worker) {
        assertThat(monitor.removeTimedOutWorkers(deadline))
                .as("Rule 2: excluding pauses, the last heartbeat of %s is exactly as old as the timeout", worker)
                .isEmpty();
        assertThat(monitor.removeTimedOutWorkers(deadline.plus(ofNanos(1))))
                .as("Rule 3: excluding pauses, %s has exceeded the timeout by 1 ns", worker)
                .containsExactly(worker);
    }
}
