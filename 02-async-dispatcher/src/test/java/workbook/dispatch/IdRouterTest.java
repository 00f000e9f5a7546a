package workbook.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertRethrows;
import static workbook.testkit.ExceptionAssertions.assertThrows;
import static workbook.testkit.ExceptionAssertions.captureThrowable;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.dispatch.fixtures.Failures;
import workbook.testkit.CallSequence;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Reachability;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("02")
@Tag("2.3")
class IdRouterTest {
    private record JobId(int number) {}

    /** Creates a new id object on each call, as a deserialized event would. */
    private record JobEvent(int job, String eventName) {
        JobId toJobId() {
            return new JobId(job);
        }
    }

    private final List<String> receivedEvents = new ArrayList<>();
    private final EventRouter<JobId, JobEvent> router = new IdRouter<>(JobEvent::toJobId, createTarget("fallback"));

    private EventHandler<JobEvent> createTarget(String name) {
        return event -> receivedEvents.add(name + " got " + event.eventName());
    }

    @Nested
    @Step(number = 1, title = "Route by id")
    class Routing {
        @Test
        void routesAnEventOnlyToItsOwnJob() {
            router.addRoute(new JobId(1), createTarget("job 1"));
            router.addRoute(new JobId(2), createTarget("job 2"));

            router.handle(new JobEvent(2, "INIT"));
            router.handle(new JobEvent(1, "KILL"));
            router.handle(new JobEvent(2, "START"));

            assertThat(receivedEvents)
                    .as("Rule 5: an event reaches the job whose id equals its own, and no other")
                    .containsExactly("job 2 got INIT", "job 1 got KILL", "job 2 got START");
        }

        @Test
        void routesAnUnknownIdToTheFallbackHandler() {
            router.addRoute(new JobId(1), createTarget("job 1"));

            assertDoesNotThrow(
                    "Rule 5: an unknown id goes to fallbackHandler", () -> router.handle(new JobEvent(9, "KILL")));

            assertThat(receivedEvents)
                    .as("Rule 5: an unknown id goes to fallbackHandler")
                    .containsExactly("fallback got KILL");
        }

        @Test
        void addRouteAcceptsAPreviouslyUnknownId() {
            router.handle(new JobEvent(1, "KILL"));

            router.addRoute(new JobId(1), createTarget("job 1"));
            router.handle(new JobEvent(1, "INIT"));

            assertThat(receivedEvents)
                    .as("Rule 5: an id that was unknown earlier reaches its new target")
                    .containsExactly("fallback got KILL", "job 1 got INIT");
        }

        @Test
        void addRouteRejectsADuplicateIdAndKeepsItsTarget() {
            router.addRoute(new JobId(1), createTarget("job 1"));

            assertThat(assertThrows(
                            "addRoute rejects a second target, with a message that contains the id",
                            IllegalStateException.class,
                            () -> router.addRoute(new JobId(1), createTarget("duplicate"))))
                    .as("addRoute rejects a second target, with a message that contains the id")
                    .hasMessageContaining(new JobId(1).toString());
            router.handle(new JobEvent(1, "INIT"));

            assertThat(receivedEvents)
                    .as("Rule 5: a rejected addRoute keeps the existing target")
                    .containsExactly("job 1 got INIT");
        }

        @Test
        void propagatesAnExceptionFromATarget() {
            RuntimeException unexpectedError = new NullPointerException("a bug in the job");
            router.addRoute(new JobId(1), event -> {
                throw unexpectedError;
            });

            assertRethrows(
                    "Rule 3: the router must not hide an error from the dispatcher",
                    unexpectedError,
                    () -> router.handle(new JobEvent(1, "INIT")));
        }

        @Test
        void addRouteRejectsADuplicateIdWithTheSameTarget() {
            EventHandler<JobEvent> fallbackHandler = createTarget("fallback");
            for (EventHandler<JobEvent> target : List.of(createTarget("job"), fallbackHandler)) {
                EventRouter<JobId, JobEvent> newRouter = new IdRouter<>(JobEvent::toJobId, fallbackHandler);
                newRouter.addRoute(new JobId(1), target);
                assertDoesNotThrow("Two ids can have the same target", () -> newRouter.addRoute(new JobId(2), target));

                assertThrows(
                        "addRoute rejects an id that has a target, even if it is the same target",
                        IllegalStateException.class,
                        () -> newRouter.addRoute(new JobId(1), target));
            }
        }

        @Test
        void distinguishesSimilarIds() {
            SimilarIds.checkStringPairs(id -> id, this::assertDistinguishes);
            SimilarIds.checkNumberPairs(JobId::new, this::assertDistinguishes);
            assertDistinguishes(1, "1");
            assertDistinguishes(1, 1L);
        }

        private void assertDistinguishes(Object first, Object second) {
            List<String> receivers = new ArrayList<>();
            EventRouter<Object, Object> newRouter = new IdRouter<>(id -> id, _ -> receivers.add("fallback"));
            newRouter.addRoute(first, _ -> receivers.add("first"));
            newRouter.handle(second);
            assertDoesNotThrow(
                    "Ids are compared with equals", () -> newRouter.addRoute(second, _ -> receivers.add("second")));

            newRouter.handle(second);
            newRouter.handle(first);

            assertThat(receivers)
                    .as("Rule 5: ids are compared with equals, and %s does not equal %s", first, second)
                    .containsExactly("fallback", "second", "first");
        }

        @Test
        void changesNoRouteWhenAHandlerThrows() {
            for (Throwable failure : Failures.createFailures()) {
                List<String> receivers = new ArrayList<>();
                Function<String, EventHandler<JobEvent>> createFailingTarget = name -> _ -> {
                    receivers.add(name);
                    Failures.throwUnchecked(failure);
                };
                EventRouter<JobId, JobEvent> newRouter =
                        new IdRouter<>(JobEvent::toJobId, createFailingTarget.apply("fallback"));
                newRouter.addRoute(new JobId(1), createFailingTarget.apply("job 1"));

                for (int job : List.of(1, 9, 1, 9)) {
                    assertRethrows(
                            "Rule 3: the router must not hide an error from the dispatcher",
                            failure,
                            () -> newRouter.handle(new JobEvent(job, "INIT")));
                }

                assertThat(receivers)
                        .as("Rule 5: each event reaches one handler, and an exception changes no route")
                        .containsExactly("job 1", "fallback", "job 1", "fallback");
            }
        }

        @Test
        void allowsTheFallbackHandlerToAddTheRoute() {
            AtomicReference<EventRouter<JobId, JobEvent>> newRouter = new AtomicReference<>();
            newRouter.set(new IdRouter<>(
                    JobEvent::toJobId, event -> newRouter.get().addRoute(event.toJobId(), createTarget("job"))));

            newRouter.get().handle(new JobEvent(1, "INIT"));
            newRouter.get().handle(new JobEvent(1, "START"));

            assertThat(receivedEvents)
                    .as("Rule 5: addRoute applies to later events only")
                    .containsExactly("job got START");
        }
    }

    @Nested
    @Step(number = 2, title = "Remove a route")
    class RouteRemoval {
        @Test
        void routesARemovedIdToTheFallbackHandler() {
            router.addRoute(new JobId(1), createTarget("job 1"));
            router.addRoute(new JobId(2), createTarget("job 2"));

            router.removeRoute(new JobId(1));
            router.handle(new JobEvent(1, "KILL"));
            router.handle(new JobEvent(2, "KILL"));

            assertThat(receivedEvents)
                    .as("Rule 5: a removed id is unknown, and the other routes remain")
                    .containsExactly("fallback got KILL", "job 2 got KILL");
        }

        @Test
        void addRouteAcceptsARemovedId() {
            router.addRoute(new JobId(1), createTarget("old"));
            router.removeRoute(new JobId(1));
            router.removeRoute(new JobId(1));

            router.addRoute(new JobId(1), createTarget("new"));
            router.handle(new JobEvent(1, "INIT"));

            assertThat(receivedEvents)
                    .as("Rule 5: a removed id can get a new target")
                    .containsExactly("new got INIT");
        }

        @Test
        void allowsATargetToChangeRoutesWhileHandling() {
            router.addRoute(new JobId(1), event -> {
                router.addRoute(new JobId(2), createTarget("job 2"));
                router.removeRoute(new JobId(1));
            });

            router.handle(new JobEvent(1, "REPLACE"));
            router.handle(new JobEvent(2, "INIT"));
            router.handle(new JobEvent(1, "KILL"));

            assertThat(receivedEvents)
                    .as("Rule 5: a change that a target makes applies to later events only")
                    .containsExactly("job 2 got INIT", "fallback got KILL");
        }

        @Test
        void allowsATargetToReplaceItsOwnRoute() {
            router.addRoute(new JobId(1), _ -> {
                assertThrows(
                        "An id still has its target while that target handles an event",
                        IllegalStateException.class,
                        () -> router.addRoute(new JobId(1), createTarget("duplicate")));
                router.removeRoute(new JobId(1));
                router.handle(new JobEvent(1, "KILL"));
                router.addRoute(new JobId(1), createTarget("new"));
            });

            router.handle(new JobEvent(1, "REPLACE"));
            router.handle(new JobEvent(1, "INIT"));

            assertThat(receivedEvents)
                    .as("Rule 5: a change that a target makes applies immediately, to later events only")
                    .containsExactly("fallback got KILL", "new got INIT");
        }

        @Test
        void followsTheLatestChangeInAnySequenceOfCalls() {
            List<String> ids = List.of("Aa", "BB", "AaAa");
            CallSequence.checkRandomSequences(100, 20, calls -> {
                List<String> receivers = new ArrayList<>();
                EventHandler<String> sharedTarget = _ -> receivers.add("target");
                EventRouter<String, String> newRouter =
                        new IdRouter<>(SimilarIds::copyOf, _ -> receivers.add("fallback"));
                Set<String> routedIds = new HashSet<>();
                calls.addCommand(
                        "addRoute(%s, target)",
                        ids, id -> {
                            Throwable thrown =
                                    captureThrowable(() -> newRouter.addRoute(SimilarIds.copyOf(id), sharedTarget));
                            assertThat(thrown == null)
                                    .as("addRoute succeeds if and only if the id has no target")
                                    .isEqualTo(routedIds.add(id));
                        });
                calls.addCommand(
                        "removeRoute(%s)",
                        ids, id -> {
                            routedIds.remove(id);
                            newRouter.removeRoute(SimilarIds.copyOf(id));
                        });
                calls.addCommand(
                        "handle(%s)",
                        ids, id -> {
                            receivers.clear();
                            newRouter.handle(id);
                            assertThat(receivers)
                                    .as("Rule 5: the handler that receives the event")
                                    .containsExactly(routedIds.contains(id) ? "target" : "fallback");
                        });
            });
        }

        @Test
        void keepsAnyNumberOfRoutes() {
            List<Integer> receivers = new ArrayList<>();
            List<Integer> jobs = IntStream.range(-5, 1100).boxed().toList();
            jobs.forEach(job -> router.addRoute(new JobId(job), _ -> receivers.add(job)));

            jobs.forEach(job -> router.handle(new JobEvent(job, "INIT")));

            assertThat(receivers)
                    .as("Rule 5: each event reaches the target with its id")
                    .isEqualTo(jobs);
        }

        @Test
        void retainsNothingForARemovedOrUnknownId() {
            String description = "removeRoute lets a finished job be garbage-collected";
            EventHandler<JobEvent> target = createTarget("job 1");
            router.addRoute(new JobId(1), target);
            router.handle(new JobEvent(1, "INIT"));
            router.handle(new JobEvent(2, "INIT"));

            router.removeRoute(new JobId(1));
            router.removeRoute(new JobId(3));

            Reachability.of(router).assertReleased(description, target);
            Reachability.of(router).assertNoneMatch(description, JobId.class::isInstance);
        }

        @Test
        void keepsTheChangesOfATargetThatThenThrows() {
            RuntimeException failure = new IllegalStateException("a bug in the job");
            router.addRoute(new JobId(1), _ -> {
                router.removeRoute(new JobId(1));
                router.addRoute(new JobId(2), createTarget("job 2"));
                throw failure;
            });

            assertRethrows("Rule 3: the exception propagates", failure, () -> router.handle(new JobEvent(1, "INIT")));
            assertDoesNotThrow("Rule 5: a removed id is unknown", () -> router.handle(new JobEvent(1, "KILL")));
            router.handle(new JobEvent(2, "INIT"));

            assertThat(receivedEvents)
                    .as("Rule 5: an exception changes no route, so it undoes no addRoute or removeRoute")
                    .containsExactly("fallback got KILL", "job 2 got INIT");
        }

        @Test
        void keepsARouteUntilItIsRemoved() {
            DesignRules.of(IdRouter.class)
                    .forbidCalls(
                            "Rule 5: with a weak reference, the garbage collector can remove a route that is in use.",
                            "java\\.util\\.WeakHashMap\\..+|java\\.lang\\.ref\\..+");
        }

        @Test
        void usesNoLocks() {
            DesignRules.of(IdRouter.class).forbidDependenciesOnOtherExercises().forbidLocks();
        }
    }
}
