package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertThrows;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.actors.api.TimerScheduler;
import workbook.actors.spi.CancellableMessage;
import workbook.kit.time.ManualClock;
import workbook.kit.time.Scheduler;
import workbook.testkit.CallSequence;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Reachability;
import workbook.testkit.SeededValues;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("04")
@Tag("4.6")
class ActorTimersTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final ManualClock clock = new ManualClock();
    private final Queue<CancellableMessage> mailbox = new ArrayDeque<>();
    private final TimerScheduler timers = new ActorTimers(clock, mailbox::add);

    @Nested
    @Step(number = 1, title = "Start a single timer")
    class SingleTimer {
        @Test
        void deliversTheMessageOnceAfterTheDelay() {
            timers.startSingleTimer("key", "ring", SECOND);
            assertThat(advanceAndTakeMessages(SECOND.minusNanos(1)))
                    .as("The delay has not elapsed yet")
                    .isEmpty();

            assertThat(advanceAndTakeMessages(Duration.ofNanos(1)))
                    .as("The delay has elapsed, so the tick delivers the message")
                    .containsExactly("ring");
            assertThat(advanceAndTakeMessages(SECOND.multipliedBy(5)))
                    .as("A single timer fires once")
                    .isEmpty();
        }

        @Test
        void runsTimersWithDifferentKeysIndependently() {
            timers.startSingleTimer("slow", "second", SECOND.multipliedBy(2));
            timers.startSingleTimer("quick", "first", SECOND);

            assertThat(advanceAndTakeMessages(SECOND.multipliedBy(2)))
                    .as("Each timer delivers its message after its own delay")
                    .containsExactly("first", "second");
        }

        @Test
        void keepsATimerActiveUntilItsMessageIsTaken() {
            assertThat(timers.isTimerActive("key"))
                    .as("No timer has been started")
                    .isFalse();
            timers.startSingleTimer("key", "ring", SECOND);
            clock.advanceBy(SECOND);
            assertThat(timers.isTimerActive("key"))
                    .as("The tick is still in the mailbox. The scheduler's thread must not modify the timer map")
                    .isTrue();

            advanceAndTakeMessages(Duration.ZERO);
            assertThat(timers.isTimerActive("key"))
                    .as("takeMessage has been called, so the timer is inactive")
                    .isFalse();
        }

        @Test
        void deliversAfterExactlyAnyDelay() {
            SeededValues.checkDurations("delay", delay -> {
                timers.startSingleTimer("key", "ring", delay);
                assertDeliveredAfter(delay, "ring");
            });
            timers.startSingleTimer("key", "ring", Duration.ZERO);

            assertThat(advanceAndTakeMessages(Duration.ZERO))
                    .as("A single timer may have a delay of zero")
                    .containsExactly("ring");
        }

        @Test
        void distinguishesTimersByTheirKeysAlone() {
            SimilarIds.PairCheck<Object> check = (first, second) -> {
                timers.startSingleTimer(first, "ring", SECOND);
                timers.startSingleTimer(second, "ring", SECOND.multipliedBy(2));
                assertDeliveredAfter(SECOND, "ring");
                assertThat(List.of(timers.isTimerActive(first), timers.isTimerActive(second)))
                        .as("Only the timer with the key %s is still active", second)
                        .containsExactly(false, true);
                assertDeliveredAfter(SECOND, "ring");
            };
            SimilarIds.checkStringPairs(key -> key, check);
            assertDoesNotThrow("The keys 1 and \"1\" are not equal", () -> check.accept(1, "1"));
        }

        @Test
        void sharesNoTimersWithAnotherActor() {
            new ActorTimers(new ManualClock(), _ -> {}).startSingleTimer("key", "ring", SECOND);

            assertThat(timers.isTimerActive("key"))
                    .as("Only another actor started this timer. Is a field static?")
                    .isFalse();
        }

        @Test
        void deliversATickThatIsEnqueuedBeforeScheduleReturns() {
            Scheduler fastScheduler = (_, task) -> {
                task.run(); // The scheduler's thread may run the task this early.
                return () -> {};
            };
            new ActorTimers(fastScheduler, mailbox::add).startSingleTimer("key", "ring", Duration.ofNanos(1));

            assertThat(advanceAndTakeMessages(Duration.ZERO))
                    .as("The task ran before schedule returned. It must only enqueue the tick")
                    .containsExactly("ring");
        }
    }

    @Nested
    @Step(number = 2, title = "Cancel and replace")
    class Cancelling {
        @Test
        void cancelStopsTheTimerAndItsTask() {
            timers.startSingleTimer(List.of("equal keys"), "ring", SECOND);
            timers.startSingleTimer("other", "other", SECOND);
            timers.cancel(List.of("equal keys"));
            timers.cancel("unknown");

            assertThat(timers.isTimerActive(List.of("equal keys")))
                    .as("A cancelled timer is inactive. Compare keys with equals")
                    .isFalse();
            assertThat(clock.getPendingTaskCount())
                    .as("Rule 14: cancel the scheduled task too")
                    .isEqualTo(1);
            assertThat(advanceAndTakeMessages(SECOND))
                    .as("Rule 14: only the timer that was not cancelled delivers")
                    .containsExactly("other");
        }

        @Test
        void cancelDiscardsAnEnqueuedTick() {
            timers.startSingleTimer("key", "ring", SECOND);
            clock.advanceBy(SECOND);
            timers.cancel("key");

            assertThat(advanceAndTakeMessages(Duration.ZERO))
                    .as("Rule 14: the timer was cancelled after its tick was enqueued. Check for that in takeMessage")
                    .isEmpty();
        }

        @Test
        void replacesATimerWithTheSameKey() {
            timers.startSingleTimer("key", "old", SECOND);
            timers.startSingleTimer("key", "new", SECOND.multipliedBy(2));

            assertThat(clock.getPendingTaskCount())
                    .as("Rule 14: cancel the replaced timer's task")
                    .isEqualTo(1);
            assertThat(advanceAndTakeMessages(SECOND.multipliedBy(2)))
                    .as("Rule 14: only the new timer delivers its message")
                    .containsExactly("new");
        }

        @Test
        void discardsATickOfAnEarlierGeneration() {
            timers.startSingleTimer("key", "ring", SECOND);
            clock.advanceBy(SECOND);
            timers.cancel("key");
            timers.startSingleTimer("key", "ring", SECOND);

            assertThat(advanceAndTakeMessages(Duration.ZERO))
                    .as("Rule 14: this is the old timer's tick, although the new timer has the same key and message")
                    .isEmpty();
            assertThat(advanceAndTakeMessages(SECOND))
                    .as("The discarded tick must not affect the new timer")
                    .containsExactly("ring");
        }

        @Test
        void cancelAllCancelsDueAndPendingTimers() {
            timers.startSingleTimer("due", "due", SECOND);
            timers.startSingleTimer("waiting", "waiting", SECOND.multipliedBy(2));
            clock.advanceBy(SECOND);
            timers.cancelAll();

            assertThat(clock.getPendingTaskCount())
                    .as("Rule 14: cancel the scheduled tasks too")
                    .isZero();
            assertThat(advanceAndTakeMessages(SECOND))
                    .as("Rule 14: no message is delivered after cancelAll")
                    .isEmpty();
        }

        @Test
        void discardsAnOldTickAfterAnyKindOfCancellation() {
            Map<String, Runnable> cancellations = new LinkedHashMap<>();
            cancellations.put("cancel", () -> timers.cancel(SimilarIds.copyOf("key")));
            cancellations.put("cancelAll", timers::cancelAll);
            cancellations.put("starting a timer with the same key", () -> {});
            cancellations.forEach((name, cancellation) -> {
                // Enough timers that a generation number is outside the Integer and Long caches.
                for (int count = 0; count < 300; count++) {
                    timers.startSingleTimer(SimilarIds.copyOf("key"), "ring", SECOND);
                    clock.advanceBy(SECOND);
                    cancellation.run();
                }
                timers.startSingleTimer("key", "ring", SECOND);

                assertThat(advanceAndTakeMessages(Duration.ZERO))
                        .as("Rule 14: the timers of these ticks were cancelled by %s", name)
                        .isEmpty();
                assertDeliveredAfter(SECOND, "ring");
            });
        }

        @Test
        void releasesEveryTimerThatHasEnded() {
            Reachability.of(timers, clock, mailbox)
                    .assertNoGrowth("Remove a timer's key and message when it ends", number -> {
                        timers.startSingleTimer("cancelled by cancelAll " + number, "ring", SECOND);
                        timers.cancelAll();
                    });
            Reachability.of(timers, clock, mailbox)
                    .assertNoGrowth("Remove a timer's key and message when it ends", number -> {
                        timers.startSingleTimer("delivered " + number, "ring", SECOND);
                        timers.startSingleTimer("cancelled " + number, "ring", SECOND);
                        timers.cancel("cancelled " + number);
                        timers.cancel("unknown " + number);
                        advanceAndTakeMessages(SECOND);
                    });
        }

        @Test
        void cancelsAndReplacesATimerWithAnyDelay() {
            for (Duration delay : List.of(Duration.ZERO, Duration.ofNanos(1), Duration.ofDays(400))) {
                timers.startSingleTimer("key", "replaced", SECOND);
                timers.startSingleTimer("key", "cancelled", delay);
                assertThat(timers.isTimerActive("key"))
                        .as("A timer with the delay %s is active until takeMessage is called", delay)
                        .isTrue();
                timers.cancel("key");
                assertThat(advanceAndTakeMessages(SECOND.plus(delay)))
                        .as("Rule 14: a timer with the delay %s replaced another, and was then cancelled", delay)
                        .isEmpty();

                timers.startSingleTimer("key", "replaced", delay.plus(SECOND));
                timers.startSingleTimer("key", "ring", delay);
                assertThat(advanceAndTakeMessages(delay))
                        .as("The new timer has its own delay, %s, although it is shorter", delay)
                        .containsExactly("ring");
            }
        }

        @Test
        void cancelsOnlyTheTimerWithAnEqualKey() {
            SimilarIds.checkStringPairs(key -> key, (first, second) -> {
                timers.startSingleTimer(first, "ring", SECOND);
                timers.startSingleTimer(second, "ring", SECOND);
                clock.advanceBy(SECOND);
                timers.cancel(SimilarIds.copyOf(first));
                timers.cancel("ring");

                assertThat(advanceAndTakeMessages(Duration.ZERO))
                        .as("Rule 14: exactly one of two timers with the same message was cancelled")
                        .containsExactly("ring");
            });
        }
    }

    @Nested
    @Step(number = 3, title = "Repeat without a burst")
    class PeriodicTimer {
        @BeforeEach
        void startTimer() {
            timers.startTimerWithFixedDelay("key", "tick", SECOND);
        }

        @Test
        void ticksAfterEachInterval() {
            for (int tick = 1; tick <= 3; tick++) {
                assertThat(advanceAndTakeMessages(SECOND.minusNanos(1)))
                        .as("Tick %d is not due yet", tick)
                        .isEmpty();
                assertThat(advanceAndTakeMessages(Duration.ofNanos(1)))
                        .as("Tick %d is due", tick)
                        .containsExactly("tick");
            }
            assertThat(timers.isTimerActive("key"))
                    .as("A periodic timer stays active")
                    .isTrue();
        }

        @Test
        void deliversOneTickAfterAProcessPause() {
            clock.simulatePause(SECOND.multipliedBy(10));

            assertThat(advanceAndTakeMessages(Duration.ZERO))
                    .as("Rule 15: no burst after a pause")
                    .containsExactly("tick");
        }

        @Test
        void deliversOneTickToABusyActor() {
            assertThat(advanceAndTakeMessages(Duration.ofMillis(10_500)))
                    .as("Rule 15: ticks accumulated while the actor was busy, and were delivered in a burst")
                    .containsExactly("tick");
            assertThat(advanceAndTakeMessages(SECOND.minusNanos(1)))
                    .as("Rule 15: the next interval starts in takeMessage")
                    .isEmpty();
        }

        @Test
        void doesNotRescheduleACancelledTimer() {
            advanceAndTakeMessages(SECOND);
            clock.advanceBy(SECOND);
            timers.cancel("key");

            assertThat(advanceAndTakeMessages(Duration.ZERO))
                    .as("Rule 14: the tick of a cancelled periodic timer delivers nothing")
                    .isEmpty();
            assertThat(clock.getPendingTaskCount())
                    .as("Rule 14: a cancelled timer schedules no further task")
                    .isZero();
        }

        @Test
        void replacesAPeriodicTimerWithTheSameKey() {
            timers.startTimerWithFixedDelay("key", "tock", SECOND.multipliedBy(2));

            assertThat(clock.getPendingTaskCount())
                    .as("Rule 14: cancel the replaced timer's task")
                    .isEqualTo(1);
            assertThat(advanceAndTakeMessages(SECOND.multipliedBy(2)))
                    .as("Rule 14: only the new timer delivers its message")
                    .containsExactly("tock");
        }

        @Test
        void rejectsANonPositiveInterval() {
            for (Duration interval : List.of(Duration.ZERO, Duration.ofNanos(-1), SECOND.negated())) {
                for (String key : List.of("key", "unused")) {
                    assertThrows(
                            "The interval " + interval + " is not positive",
                            IllegalArgumentException.class,
                            () -> timers.startTimerWithFixedDelay(key, "rejected", interval));
                }
            }

            assertThat(timers.isTimerActive("unused"))
                    .as("A rejected call starts no timer")
                    .isFalse();
            assertThat(advanceAndTakeMessages(SECOND))
                    .as("A rejected call changes nothing: check interval before cancelling the timer with the same key")
                    .containsExactly("tick");
        }

        @Test
        void usesNoThreadLockOrSystemClock() {
            DesignRules.of(ActorTimers.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidLocks()
                    .forbidThreadCreation()
                    .forbidSystemClock();
        }

        @Test
        void ticksAfterExactlyAnyInterval() {
            SeededValues.checkDurations("interval", Duration.ofNanos(1), Duration.ofDays(400), interval -> {
                timers.startTimerWithFixedDelay("key", "tock", interval);
                Cycles.checkCycles("interval", _ -> assertDeliveredAfter(interval, "tock"));
            });
        }

        @Test
        void accessesNoStateInAScheduledTask() {
            AtomicInteger lookupCount = new AtomicInteger();
            class CountingKey {
                @Override
                public boolean equals(Object other) {
                    lookupCount.incrementAndGet();
                    return this == other;
                }

                @Override
                public int hashCode() {
                    lookupCount.incrementAndGet();
                    return 0;
                }
            }
            timers.startSingleTimer(new CountingKey(), "ring", SECOND);
            timers.startTimerWithFixedDelay(new CountingKey(), "tock", SECOND);
            Cycles.checkCycles("interval", _ -> {
                lookupCount.set(0);
                clock.advanceBy(SECOND);
                assertThat(lookupCount.get())
                        .as("A scheduled task looked up a key. It runs on another "
                                + "thread, so even a read is a data race")
                        .isZero();
                assertThat(clock.getPendingTaskCount())
                        .as("Rule 15: a scheduled task only enqueues a tick; takeMessage schedules the next task")
                        .isZero();
                advanceAndTakeMessages(Duration.ZERO);
            });
        }

        @Test
        void deliversExactlyTheMessagesOfActiveTimers() {
            record TimerMessage(String key, boolean periodic, int number) {}
            CallSequence.checkRandomSequences(calls -> {
                ManualClock scheduler = new ManualClock();
                Queue<CancellableMessage> ticks = new ArrayDeque<>();
                TimerScheduler actorTimers = new ActorTimers(scheduler, ticks::add);
                List<String> keys = List.of("a", "b");
                Map<String, TimerMessage> expected = new HashMap<>();
                AtomicInteger startCount = new AtomicInteger();
                Runnable takeMessage = () -> ticks.remove().takeMessage().ifPresent(message -> {
                    assertThat(expected.values())
                            .as(
                                    "Rule 14: %s was delivered, but its timer had been "
                                            + "cancelled, replaced or completed",
                                    message)
                            .anyMatch(message::equals);
                    expected.values().removeIf(active -> active.equals(message) && !active.periodic());
                });
                calls.addCommand(
                        "startSingleTimer(%s, message, 1 s)",
                        keys, key -> {
                            expected.put(key, new TimerMessage(key, false, startCount.incrementAndGet()));
                            actorTimers.startSingleTimer(SimilarIds.copyOf(key), expected.get(key), SECOND);
                        });
                calls.addCommand(
                        "startTimerWithFixedDelay(%s, message, 1 s)",
                        keys, key -> {
                            expected.put(key, new TimerMessage(key, true, startCount.incrementAndGet()));
                            actorTimers.startTimerWithFixedDelay(SimilarIds.copyOf(key), expected.get(key), SECOND);
                        });
                calls.addCommand("advance the clock by 1 s", () -> scheduler.advanceBy(SECOND));
                calls.addCommand("takeMessage() of the oldest tick", takeMessage::run)
                        .onlyIf(() -> !ticks.isEmpty());
                calls.addCommand(
                        "cancel(%s)",
                        keys, key -> {
                            expected.remove(key);
                            actorTimers.cancel(key);
                        });
                calls.addCommand("cancelAll()", () -> {
                    expected.clear();
                    actorTimers.cancelAll();
                });
                calls.addInvariant(
                        "A timer is active until it is cancelled or, if it is single, delivered",
                        _ -> assertThat(keys.stream().filter(actorTimers::isTimerActive))
                                .containsExactlyInAnyOrderElementsOf(expected.keySet()));
                calls.addInvariant(
                        "Rules 14 and 15: only an active timer has a scheduled task, and at most one",
                        _ -> assertThat(scheduler.getPendingTaskCount()).isLessThanOrEqualTo(expected.size()));
                calls.addFinalCheck(
                        "After the mailbox is drained, each active timer delivers once in the next 1 s", _ -> {
                            while (!ticks.isEmpty()) {
                                takeMessage.run();
                            }
                            scheduler.advanceBy(SECOND);
                            assertThat(List.copyOf(ticks).stream().flatMap(tick -> tick.takeMessage().stream()))
                                    .containsExactlyInAnyOrderElementsOf(expected.values());
                        });
            });
        }

        @Test
        void discardsTheTickOfAPeriodicTimerThatWasRestarted() {
            Cycles.checkCycles("restart", _ -> {
                clock.advanceBy(SECOND);
                timers.startTimerWithFixedDelay("key", "tick", SECOND);
                assertDeliveredAfter(SECOND, "tick");
                clock.advanceBy(SECOND.dividedBy(2));
                timers.startTimerWithFixedDelay("key", "tick", SECOND);
                assertDeliveredAfter(SECOND, "tick");
            });
        }

        @Test
        void startsAWholeIntervalInEachTakeMessage() {
            for (Duration lateness : List.of(Duration.ofNanos(1), Duration.ofMillis(300), Duration.ofMillis(7_900))) {
                assertThat(advanceAndTakeMessages(SECOND.plus(lateness)))
                        .as("Rule 15: the actor takes one tick, %s after it was due", lateness)
                        .containsExactly("tick");
                assertDeliveredAfter(SECOND, "tick");
            }
        }

        @Test
        void repeatsATickThatIsEnqueuedBeforeScheduleReturns() {
            Scheduler fastScheduler = (_, task) -> {
                task.run(); // The scheduler's thread may run the task this early.
                return () -> {};
            };
            new ActorTimers(fastScheduler, mailbox::add).startTimerWithFixedDelay("key", "tock", Duration.ofNanos(1));

            Cycles.checkCycles("interval", _ -> {
                assertThat(mailbox).as("Rule 15: exactly one tick is pending").hasSize(1);
                assertThat(mailbox.remove().takeMessage())
                        .as("The task ran before schedule returned, and its tick is valid")
                        .contains("tock");
            });
        }

        @Test
        void releasesAPeriodicTimerAndEachOfItsTasks() {
            Reachability reachability = Reachability.of(timers, clock, mailbox);
            reachability.assertNoGrowth(
                    "A periodic timer keeps nothing of an earlier interval", _ -> advanceAndTakeMessages(SECOND));
            List<Consumer<Object>> cancellations = List.of(
                    timers::cancel, _ -> timers.cancelAll(), key -> timers.startSingleTimer(key, "ring", SECOND));
            for (Consumer<Object> cancellation : cancellations) {
                Object key = new Object();
                Object message = new Object();
                timers.startTimerWithFixedDelay(key, message, SECOND);
                advanceAndTakeMessages(SECOND);
                cancellation.accept(key);
                reachability.assertReleased("The message of a cancelled or replaced timer is not retained", message);
                advanceAndTakeMessages(SECOND);
                reachability.assertReleased("The key of a timer that has ended is not retained", key);
            }
        }
    }

    /** Advances the clock by {@code duration} as if the actor were busy, then drains the mailbox. */
    private List<Object> advanceAndTakeMessages(Duration duration) {
        clock.advanceBy(duration);
        List<Object> received = new ArrayList<>();
        while (!mailbox.isEmpty()) {
            mailbox.remove().takeMessage().ifPresent(received::add);
        }
        return received;
    }

    private void assertDeliveredAfter(Duration delay, Object message) {
        assertThat(advanceAndTakeMessages(delay.minusNanos(1)))
                .as("No message is due: 1 ns of the latest timer's %s remains", SeededValues.formatDuration(delay))
                .isEmpty();
        assertThat(advanceAndTakeMessages(Duration.ofNanos(1)))
                .as("The timer's %s has elapsed, so it delivers its message once", SeededValues.formatDuration(delay))
                .containsExactly(message);
    }
}
