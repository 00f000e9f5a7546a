package workbook.dispatch.status;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertRethrows;
import static workbook.testkit.Interleavings.assertTrue;
import static workbook.testkit.Interleavings.runInParallel;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.dispatch.Event;
import workbook.dispatch.EventSink;
import workbook.dispatch.fixtures.BlockingPoint;
import workbook.testkit.AsyncCall;
import workbook.testkit.CallSequence;
import workbook.testkit.DataRaces;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.Interleavings;
import workbook.testkit.ModelChecked;
import workbook.testkit.Reachability;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("02")
@Tag("2.6")
class StatusCoalescerTest {
    /** A coalescer, a queue that the test drains, and the statuses that the listener received. */
    private static final class CoalescerFixture {
        final Queue<Event<?>> queue = new ConcurrentLinkedQueue<>();
        final List<AttemptStatus> receivedStatuses = new ArrayList<>();
        volatile Consumer<AttemptStatus> listener = receivedStatuses::add;
        EventSink sink = queue::add;
        final StatusUpdateHandler coalescer =
                new StatusCoalescer(event -> sink.post(event), status -> listener.accept(status));

        void reportStatus(String attempt, int percent, String... failedFetches) {
            coalescer.reportStatus(
                    new AttemptStatus(new String(attempt.toCharArray()), percent, List.of(failedFetches)));
        }

        void drainQueue() {
            for (Event<?> event = queue.poll(); event != null; event = queue.poll()) {
                coalescer.handle((StatusUpdateEvent) event);
            }
        }

        int getLastPercent() {
            return receivedStatuses.get(receivedStatuses.size() - 1).percent();
        }
    }

    /** Static and volatile, so that Lincheck treats it as shared between threads. */
    private static volatile CoalescerFixture sharedFixture;

    private final CoalescerFixture fixture = new CoalescerFixture();
    private final BlockingPoint blockingPoint = new BlockingPoint();

    @AfterEach
    void releaseBlockedThreads() {
        blockingPoint.release();
    }

    @Nested
    @Step(number = 1, title = "Queue one event per attempt")
    class Coalescing {
        @Test
        void deliversAStatusThroughAnEvent() {
            fixture.reportStatus("r0", 10, "m1");
            assertThat(fixture.receivedStatuses)
                    .as("Rule 7: listener runs on the dispatcher thread, not in reportStatus")
                    .isEmpty();

            fixture.drainQueue();

            assertThat(fixture.receivedStatuses)
                    .as("handle passes the pending status to listener")
                    .containsExactly(new AttemptStatus("r0", 10, List.of("m1")));
        }

        @Test
        @DisplayName("MAPREDUCE-5124: frequent status updates do not grow the queue")
        void queuesOneEventPerAttemptForManyUpdates() {
            for (int percent = 0; percent <= 100; percent++) {
                fixture.reportStatus("r0", percent);
                fixture.reportStatus("r1", percent);
            }

            assertThat(fixture.queue.size())
                    .as("Rule 11: the queue size after 202 updates from 2 attempts")
                    .isEqualTo(2);
            assertThat(fixture.queue)
                    .as("Rule 11: each attempt has one event")
                    .containsExactly(new StatusUpdateEvent("r0"), new StatusUpdateEvent("r1"));
        }

        @Test
        void keepsTheLatestProgressEvenIfLower() {
            fixture.reportStatus("r0", 10);
            fixture.reportStatus("r1", 70);
            fixture.reportStatus("r0", 50);
            fixture.reportStatus("r0", 40);

            fixture.drainQueue();

            assertThat(fixture.receivedStatuses)
                    .as("Rule 11: each attempt's last update is never lost")
                    .containsExactly(new AttemptStatus("r0", 40, List.of()), new AttemptStatus("r1", 70, List.of()));
        }

        @Test
        void queuesANewEventAfterThePreviousWasHandled() {
            fixture.reportStatus("r0", 10);
            fixture.drainQueue();

            fixture.reportStatus("r0", 20);
            fixture.drainQueue();

            assertThat(fixture.receivedStatuses)
                    .as("Rule 11: each attempt's last update is never lost")
                    .extracting(AttemptStatus::percent)
                    .containsExactly(10, 20);
        }

        @Test
        void aRejectedPostDoesNotSuppressLaterEvents() {
            RuntimeException rejection = new RejectedExecutionException("the dispatcher is draining");
            fixture.sink = _ -> {
                throw rejection;
            };
            assertRethrows(
                    "The exception from post propagates to the caller of reportStatus",
                    rejection,
                    () -> fixture.reportStatus("r0", 10, "m1"));

            fixture.sink = fixture.queue::add;
            fixture.reportStatus("r0", 20);
            fixture.drainQueue();

            assertThat(fixture.receivedStatuses)
                    .as("Rule 11: a rejected update is not stored, so the next update posts its own event")
                    .containsExactly(new AttemptStatus("r0", 20, List.of()));
        }

        @Test
        void acceptsAStatusWhileTheListenerRuns() throws Exception {
            fixture.listener = status -> {
                blockingPoint.awaitRelease();
                fixture.receivedStatuses.add(status);
            };
            fixture.reportStatus("r0", 10);
            AsyncCall<Boolean> dispatcher = AsyncCall.runAsync("dispatcher", fixture::drainQueue);
            blockingPoint.awaitBlockedThread("the status reaches the listener");

            AsyncCall.runAsync("reporter", () -> fixture.reportStatus("r0", 100))
                    .awaitResult("reportStatus returns while the listener runs");
            blockingPoint.release();
            dispatcher.awaitResult("the queue is drained");

            assertThat(fixture.receivedStatuses)
                    .as("Rule 11: each attempt's last update is never lost")
                    .extracting(AttemptStatus::percent)
                    .containsExactly(10, 100);
        }

        @Test
        @ModelChecked
        void deliversTheLastStatusInEveryInterleaving() {
            Interleavings.checkInvariant("Rule 11: an update that races with the handler is not lost", 60, () -> {
                sharedFixture = new CoalescerFixture();
                sharedFixture.reportStatus("r0", 10);
                runInParallel(() -> sharedFixture.reportStatus("r0", 100), () -> sharedFixture.drainQueue());
                sharedFixture.drainQueue();
                assertTrue(sharedFixture.getLastPercent() == 100, "the last update never reached the listener");
            });
        }

        @Test
        @ModelChecked
        void queuesOneEventForTwoReportersInEveryInterleaving() {
            Interleavings.checkInvariant("Rule 11: at most one event per attempt", 40, () -> {
                sharedFixture = new CoalescerFixture();
                runInParallel(() -> sharedFixture.reportStatus("r0", 10), () -> sharedFixture.reportStatus("r0", 20));
                assertTrue(sharedFixture.queue.size() == 1, "both reportStatus calls posted an event");
            });
        }

        @Test
        @ModelChecked
        void storesTheStatusBeforeItsEventCanBeHandled() {
            Interleavings.checkInvariant(
                    "Rule 11: the dispatcher can handle an event as soon as it is posted", 40, () -> {
                        sharedFixture = new CoalescerFixture();
                        runInParallel(() -> sharedFixture.reportStatus("r0", 10), () -> sharedFixture.drainQueue());
                        sharedFixture.drainQueue();
                        assertTrue(
                                sharedFixture.receivedStatuses.size() == 1
                                        && sharedFixture.receivedStatuses.get(0) != null,
                                "the update should reach the listener exactly once");
                    });
        }

        @Test
        @ModelChecked
        void losesNoUpdateWhenAConcurrentPostIsRejected() {
            Interleavings.checkInvariant(
                    "Rule 11: an update for which reportStatus returns normally is delivered", 60, () -> {
                        sharedFixture = new CoalescerFixture();
                        AtomicReference<Thread> rejectedThread = new AtomicReference<>();
                        sharedFixture.sink = event -> {
                            if (Thread.currentThread().equals(rejectedThread.get())) {
                                throw new RejectedExecutionException();
                            }
                            sharedFixture.queue.add(event);
                        };
                        runInParallel(
                                () -> {
                                    rejectedThread.set(Thread.currentThread());
                                    try {
                                        sharedFixture.reportStatus("r0", 10);
                                    } catch (RejectedExecutionException rejected) {
                                        // This update is not stored, but the other thread's must be.
                                    }
                                },
                                () -> sharedFixture.reportStatus("r0", 20));
                        sharedFixture.drainQueue();
                        assertTrue(
                                sharedFixture.receivedStatuses.size() == 1,
                                "the accepted update was discarded together with the rejected one");
                    });
        }

        @Test
        void recoversWhicheverCallThrows() {
            FailureInjector.checkEachCall(injector -> {
                CoalescerFixture newFixture = new CoalescerFixture();
                newFixture.reportStatus("r1", 5);
                newFixture.sink = injector.wrap(EventSink.class, newFixture.queue::add);
                newFixture.listener = status -> {
                    newFixture.receivedStatuses.add(status);
                    injector.onCall("listener");
                };
                injector.assertPropagates(
                        "An exception from post propagates", () -> newFixture.reportStatus("r0", 10, "m1"));
                injector.assertPropagates("Rule 3: an exception from listener propagates", newFixture::drainQueue);
                newFixture.listener = newFixture.receivedStatuses::add;
                newFixture.sink = newFixture.queue::add;
                newFixture.drainQueue();
                assertThat(newFixture.receivedStatuses)
                        .as("Rule 11: each update that was accepted is passed to listener once")
                        .hasSize(injector.hasFailed("EventSink.post") ? 1 : 2)
                        .doesNotContainNull();
                newFixture.receivedStatuses.clear();

                newFixture.reportStatus("r0", 20);
                newFixture.reportStatus("r1", 30);
                newFixture.drainQueue();

                assertThat(newFixture.receivedStatuses)
                        .as("Rule 11: nothing is kept after an exception, so each later update posts its own event")
                        .containsExactly(
                                new AttemptStatus("r0", 20, List.of()), new AttemptStatus("r1", 30, List.of()));
            });
        }

        @Test
        void distinguishesSimilarAttempts() {
            SimilarIds.checkStringPairs(id -> id, (first, second) -> {
                CoalescerFixture newFixture = new CoalescerFixture();
                newFixture.reportStatus(first, 10);
                newFixture.reportStatus(second, 20);

                newFixture.drainQueue();

                assertThat(newFixture.receivedStatuses)
                        .as("Rule 11: each attempt has its own pending status")
                        .containsExactly(
                                new AttemptStatus(first, 10, List.of()), new AttemptStatus(second, 20, List.of()));
            });
        }

        @Test
        void keepsAStatusThatArrivesBeforeTheListenerThrows() {
            RuntimeException failure = new IllegalStateException("a bug in the listener");
            fixture.listener = _ -> {
                fixture.reportStatus("r0", 20, "m2");
                throw failure;
            };
            fixture.reportStatus("r0", 10, "m1");
            assertRethrows("Rule 3: an exception from listener propagates", failure, fixture::drainQueue);

            fixture.listener = fixture.receivedStatuses::add;
            fixture.drainQueue();

            assertThat(fixture.receivedStatuses)
                    .as("Rule 11: an update that is reported while listener runs is delivered, even if listener throws")
                    .containsExactly(new AttemptStatus("r0", 20, List.of("m2")));
        }

        @Test
        void keepsThePendingStatusOfAnyNumberOfAttempts() {
            List<AttemptStatus> statuses = IntStream.range(0, 1100)
                    .mapToObj(index -> new AttemptStatus("r" + index, index % 101, List.of()))
                    .toList();
            new CoalescerFixture().reportStatus("r0", 50, "m1");

            statuses.forEach(fixture.coalescer::reportStatus);
            fixture.drainQueue();

            assertThat(fixture.receivedStatuses)
                    .as("Rule 11: each of 1,100 attempts has its own status, which no other coalescer shares")
                    .isEqualTo(statuses);
        }

        @Test
        void synchronizesEveryAccessToSharedFields() {
            DataRaces.of(StatusCoalescer.class)
                    .calledByAnyThread("reportStatus")
                    .calledByOneThread("handle")
                    .assertNone("Rule 11: reportStatus and handle run on different threads.");
        }
    }

    @Nested
    @Step(number = 2, title = "Merge the failed fetches")
    class Merging {
        @Test
        @DisplayName("MAPREDUCE-5124: failed fetches are merged, not replaced")
        void mergesFailedFetches() {
            fixture.reportStatus("r0", 10, "m7");
            fixture.reportStatus("r0", 20);
            fixture.reportStatus("r0", 30, "m2", "m5");

            fixture.drainQueue();

            assertThat(fixture.receivedStatuses)
                    .as("Rule 11: the newest percent, and every failed fetch in first-reported order")
                    .containsExactly(new AttemptStatus("r0", 30, List.of("m7", "m2", "m5")));
        }

        @Test
        void deduplicatesFailedFetches() {
            fixture.reportStatus("r0", 10, "m1", "m2");
            fixture.reportStatus("r0", 10, "m1");

            fixture.drainQueue();

            assertThat(fixture.receivedStatuses.get(0).failedFetches())
                    .as("Rule 11: failedFetches has no duplicates, or it grows without bound")
                    .containsExactly("m1", "m2");
        }

        @Test
        void deliversEachFailedFetchOnce() {
            fixture.reportStatus("r0", 10, "m1");
            fixture.drainQueue();

            fixture.reportStatus("r0", 20, "m2");
            fixture.drainQueue();

            assertThat(fixture.receivedStatuses.get(1).failedFetches())
                    .as("The job counts fetch failures, so each is delivered only once")
                    .containsExactly("m2");
        }

        @Test
        void mergesAnyNumberOfFailedFetchesInFirstReportedOrder() {
            List<String> maps = IntStream.range(0, 300)
                    .mapToObj(index -> "m" + (index * 7 % 300))
                    .toList();
            fixture.reportStatus("r0", 10, "Aa", "Aa", "BB");
            maps.forEach(map -> fixture.reportStatus("r0", 100, map, new String(map.toCharArray()), "Aa"));
            fixture.reportStatus("r0", 0);

            fixture.drainQueue();

            assertThat(fixture.receivedStatuses)
                    .as("Rule 11: the newest percent, and each distinct failed fetch once, in first-reported order")
                    .containsExactly(new AttemptStatus(
                            "r0",
                            0,
                            Stream.concat(Stream.of("Aa", "BB"), maps.stream()).toList()));
        }

        @Test
        void removesDuplicatesWhenOnlyOneStatusHasFailedFetches() {
            fixture.reportStatus("r0", 10, "m1", "m1");
            fixture.reportStatus("r0", 20);
            fixture.reportStatus("r1", 10);
            fixture.reportStatus("r1", 20, "m1", "m1");

            fixture.drainQueue();

            assertThat(fixture.receivedStatuses)
                    .as("Rule 11: a merged status has the newer percent and only distinct failed fetches")
                    .containsExactly(
                            new AttemptStatus("r0", 20, List.of("m1")), new AttemptStatus("r1", 20, List.of("m1")));
        }

        @Test
        void deliversEveryUpdateInAnySequenceOfCalls() {
            List<AttemptStatus> updates = Stream.of("r0", "r1")
                    .flatMap(attempt -> Stream.of(
                            new AttemptStatus(attempt, 0, List.of()),
                            new AttemptStatus(attempt, 50, List.of("m2")),
                            new AttemptStatus(attempt, 50, List.of("m1", "m2")),
                            new AttemptStatus(attempt, 100, List.of("m3"))))
                    .toList();
            CallSequence.checkRandomSequences(100, 24, calls -> {
                CoalescerFixture newFixture = new CoalescerFixture();
                List<AttemptStatus> undelivered = new ArrayList<>();
                newFixture.listener = status -> {
                    List<AttemptStatus> merged = undelivered.stream()
                            .filter(update -> update.attempt().equals(status.attempt()))
                            .toList();
                    undelivered.removeAll(merged);
                    assertThat(merged)
                            .as("Rule 11: %s is delivered only after a new update", status)
                            .isNotEmpty();
                    assertThat(status.percent())
                            .as("Rule 11: the delivered percent is the last one")
                            .isEqualTo(merged.getLast().percent());
                    assertThat(status.failedFetches())
                            .as("Rule 11: the failed fetches that were reported since the previous delivery")
                            .hasSameElementsAs(merged.stream()
                                    .flatMap(update -> update.failedFetches().stream())
                                    .toList());
                };
                calls.addCommand(
                        "reportStatus(%s)",
                        updates, update -> {
                            undelivered.add(update);
                            newFixture.coalescer.reportStatus(SimilarIds.copyOf(update));
                        });
                calls.addCommand(
                                "handle the next event",
                                () -> newFixture.coalescer.handle((StatusUpdateEvent) newFixture.queue.remove()))
                        .onlyIf(() -> !newFixture.queue.isEmpty());
                calls.addInvariant(
                        "Rule 11: each attempt with an undelivered update has exactly one event",
                        _ -> assertThat(newFixture.queue.size()).isEqualTo((int) undelivered.stream()
                                .map(AttemptStatus::attempt)
                                .distinct()
                                .count()));
            });
        }

        @Test
        void retainsNothingAfterDelivery() {
            Reachability.of(fixture.coalescer).assertNoGrowth("handle keeps nothing about the attempt", number -> {
                fixture.reportStatus("r" + number, 10, "m" + number);
                fixture.reportStatus("r" + number, 20);
                fixture.drainQueue();
            });
        }

        @Test
        @ModelChecked
        void losesNoFailedFetchOfTwoConcurrentUpdates() throws Throwable {
            Interleavings.forEachPair(() -> {
                        CoalescerFixture newFixture = new CoalescerFixture();
                        newFixture.reportStatus("r0", 10, "m1");
                        return newFixture;
                    })
                    .addCommand("reportStatus with m2", target -> target.reportStatus("r0", 20, "m2"))
                    .addCommand("reportStatus with m3", target -> target.reportStatus("r0", 30, "m3"))
                    .checkInvariant("Rule 11: reading, merging and storing a status must be atomic", 25, target -> {
                        target.drainQueue();
                        return target.receivedStatuses;
                    });
        }

        @Test
        @ModelChecked
        void deliversEachFailedFetchOnceInEveryInterleaving() {
            Interleavings.checkInvariant("Rule 11: an update that races with the handler is delivered once", 80, () -> {
                sharedFixture = new CoalescerFixture();
                sharedFixture.reportStatus("r0", 10, "m1");
                Event<?> event = sharedFixture.queue.remove();
                runInParallel(
                        () -> sharedFixture.reportStatus("r0", 20, "m2"),
                        () -> sharedFixture.coalescer.handle((StatusUpdateEvent) event));
                sharedFixture.drainQueue();
                int fetchCount = 0;
                for (AttemptStatus status : sharedFixture.receivedStatuses) {
                    fetchCount += status.failedFetches().size();
                }
                assertTrue(fetchCount == 2, "m1 and m2 should each reach the listener exactly once");
            });
        }

        @Test
        void neverWaitsForTheDispatcher() {
            DesignRules.of(StatusCoalescer.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidThreadCreation();
        }
    }
}
