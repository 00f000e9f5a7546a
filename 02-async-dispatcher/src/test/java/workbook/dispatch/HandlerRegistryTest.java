package workbook.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertRethrows;
import static workbook.testkit.ExceptionAssertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.dispatch.fixtures.Failures;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Step;

@Exercise
@Tag("02")
@Tag("2.1")
public class HandlerRegistryTest {
    private enum JobType {
        INIT,
        KILL
    }

    private enum TaskType {
        KILL,
        SCHEDULE {
            @Override
            public String toString() {
                return "a constant with a body";
            }
        }
    }

    /** Has the same simple name and the same constants as the outer {@code JobType}. */
    private interface OtherComponent {
        enum JobType {
            INIT,
            KILL
        }
    }

    /** One event class for both enums, so that only {@code type} distinguishes the events. */
    private record SimpleEvent<T extends Enum<T>>(T type) implements Event<T> {}

    private record JobEvent(JobType type, String job) implements Event<JobType> {}

    private final List<String> receivedEvents = new ArrayList<>();
    private EventHandlerRegistry registry;

    /** Override this to run the contract tests on another registry. */
    protected EventHandlerRegistry createRegistry() {
        return new HandlerRegistry();
    }

    @BeforeEach
    void setUpRegistry() {
        registry = createRegistry();
    }

    private EventHandler<Event<?>> createHandler(String name) {
        return event -> receivedEvents.add(name + " got " + event.type().name());
    }

    private void deliverEvent(Event<?> event) {
        assertDoesNotThrow(
                "Rule 1: the enum that declares the type of " + event + " has a handler", () -> registry.handle(event));
    }

    @Nested
    @Step(number = 1, title = "Look up an event's handler")
    class HandlerLookup {
        @Test
        void deliversEveryConstantOfAnEnumToItsHandler() {
            registry.register(JobType.class, createHandler("jobs"));

            deliverEvent(new SimpleEvent<>(JobType.INIT));
            deliverEvent(new SimpleEvent<>(JobType.KILL));

            assertThat(receivedEvents)
                    .as("Rule 1: a handler is registered for all constants of an enum")
                    .containsExactly("jobs got INIT", "jobs got KILL");
        }

        @Test
        void distinguishesSameNamedConstantsOfTwoEnums() {
            registry.register(JobType.class, createHandler("jobs"));
            registry.register(TaskType.class, createHandler("tasks"));

            deliverEvent(new SimpleEvent<>(TaskType.KILL));
            deliverEvent(new SimpleEvent<>(JobType.KILL));

            assertThat(receivedEvents)
                    .as("Rule 1: an event goes only to the handler of its own enum")
                    .containsExactly("tasks got KILL", "jobs got KILL");
        }

        @Test
        void resolvesAConstantWithABodyToItsEnum() {
            registry.register(TaskType.class, createHandler("tasks"));

            assertDoesNotThrow(
                    "Rule 1: a constant with a body, as in SCHEDULE { ... }, is an instance of a subclass of its enum, "
                            + "so getClass() does not return the enum. See the methods of java.lang.Enum",
                    () -> registry.handle(new SimpleEvent<>(TaskType.SCHEDULE)));

            assertThat(receivedEvents)
                    .as("Rule 1: the event goes to the handler of the declaring enum")
                    .containsExactly("tasks got SCHEDULE");
        }

        @Test
        void passesTheEventInstanceToTheHandler() {
            registry.register(JobType.class, JobEvent.class, event -> receivedEvents.add(event.job()));

            deliverEvent(new JobEvent(JobType.INIT, "job-7"));

            assertThat(receivedEvents)
                    .as("The handler receives the event that was passed to handle")
                    .containsExactly("job-7");
        }

        @Test
        void throwsForAnEventWithNoHandler() {
            registry.register(JobType.class, createHandler("jobs"));

            assertThat(assertThrows(
                            "Rule 1: an event with no registered handler throws NoHandlerException",
                            NoHandlerException.class,
                            () -> registry.handle(new SimpleEvent<>(TaskType.KILL))))
                    .as("Rule 1: an event with no registered handler throws NoHandlerException")
                    .hasMessageContaining("KILL");
            assertThat(receivedEvents)
                    .as("Rule 1: no handler of another enum receives the event")
                    .isEmpty();
        }

        @Test
        void sharesNoStateBetweenRegistries() {
            createRegistry().register(JobType.class, createHandler("other"));

            assertThrows(
                    "Each registry has its own handlers. Is a field static?",
                    NoHandlerException.class,
                    () -> registry.handle(new SimpleEvent<>(JobType.INIT)));
        }

        @Test
        void distinguishesTwoEnumsWithTheSameSimpleName() {
            registry.register(JobType.class, createHandler("jobs"));
            deliverEvent(new SimpleEvent<>(JobType.INIT));
            registry.register(OtherComponent.JobType.class, createHandler("other"));

            deliverEvent(new SimpleEvent<>(OtherComponent.JobType.INIT));
            deliverEvent(new SimpleEvent<>(JobType.INIT));

            assertThat(receivedEvents)
                    .as("Rule 1: two enums with the same name have separate handlers")
                    .containsExactly("jobs got INIT", "other got INIT", "jobs got INIT");
        }

        @Test
        void callsTheHandlerOnTheCallingThread() {
            List<Thread> threads = new ArrayList<>();
            registry.register(JobType.class, _ -> threads.add(Thread.currentThread()));

            deliverEvent(new SimpleEvent<>(JobType.INIT));

            assertThat(threads)
                    .as("handle calls the handler once, on the calling thread")
                    .containsExactly(Thread.currentThread());
        }

        @Test
        void throwsForEveryEventUntilItsEnumHasAHandler() {
            registry.register(JobType.class, createHandler("jobs"));
            deliverEvent(new SimpleEvent<>(JobType.INIT));
            for (TaskType type : List.of(TaskType.KILL, TaskType.KILL, TaskType.SCHEDULE)) {
                assertThrows(
                        "Rule 1: every event with no handler throws NoHandlerException, not only the first",
                        NoHandlerException.class,
                        () -> registry.handle(new SimpleEvent<>(type)));
            }

            registry.register(TaskType.class, createHandler("tasks"));
            deliverEvent(new SimpleEvent<>(TaskType.KILL));

            assertThat(receivedEvents)
                    .as("Rule 1: a new handler receives the later events of its enum, and no earlier one")
                    .containsExactly("jobs got INIT", "tasks got KILL");
        }
    }

    @Nested
    @Step(number = 2, title = "Register a second handler")
    class MultipleHandlers {
        @Test
        void callsHandlersInRegistrationOrder() {
            List.of("first", "second", "third").forEach(name -> registry.register(JobType.class, createHandler(name)));

            registry.handle(new SimpleEvent<>(JobType.INIT));

            assertThat(receivedEvents)
                    .as("Rule 1: every handler receives the event, in registration order")
                    .containsExactly("first got INIT", "second got INIT", "third got INIT");
        }

        @Test
        void propagatesAnExceptionAndSkipsLaterHandlers() {
            RuntimeException failure = new IllegalStateException("the second handler failed");
            registry.register(JobType.class, createHandler("first"));
            registry.register(JobType.class, event -> {
                throw failure;
            });
            registry.register(JobType.class, createHandler("third"));

            assertRethrows(
                    "Rule 3: the registry must not hide an error from the dispatcher",
                    failure,
                    () -> registry.handle(new SimpleEvent<>(JobType.INIT)));
            assertThat(receivedEvents)
                    .as("No later handler is called after one throws")
                    .containsExactly("first got INIT");
        }

        @Test
        void keepsEveryRegistrationOfEachEnum() {
            EventHandler<Event<?>> shared = createHandler("shared");
            List<String> expected = new ArrayList<>();
            for (int count = 1; count <= 20; count++) {
                String name = count % 3 == 0 ? "handler " + count : "shared";
                registry.register(TaskType.class, name.equals("shared") ? shared : createHandler(name));
                registry.register(JobType.class, shared);
                expected.add(name + " got SCHEDULE");
                receivedEvents.clear();

                deliverEvent(new SimpleEvent<>(TaskType.SCHEDULE));

                assertThat(receivedEvents)
                        .as("Rule 1: each of %d registrations gets one call, in order, even of the same handler", count)
                        .isEqualTo(expected);
            }
        }

        @Test
        void allowsAHandlerToCallHandle() {
            registry.register(TaskType.class, createHandler("tasks"));
            registry.register(JobType.class, event -> {
                if (event.type() == JobType.INIT) {
                    registry.handle(new SimpleEvent<>(JobType.KILL));
                    registry.handle(new SimpleEvent<>(TaskType.SCHEDULE));
                }
            });
            registry.register(JobType.class, createHandler("second"));

            deliverEvent(new SimpleEvent<>(JobType.INIT));

            assertThat(receivedEvents)
                    .as("Rule 1: each call to handle reaches every handler, even if a handler makes it")
                    .containsExactly("second got KILL", "tasks got SCHEDULE", "second got INIT");
        }

        @Test
        void keepsEveryHandlerAfterAnyException() {
            for (Throwable failure : Failures.createFailures()) {
                for (int failingIndex = 0; failingIndex < 3; failingIndex++) {
                    assertRecoversFrom(failure, failingIndex);
                }
            }
        }

        private void assertRecoversFrom(Throwable failure, int failingIndex) {
            EventHandlerRegistry newRegistry = createRegistry();
            List<Integer> calls = new ArrayList<>();
            IntStream.range(0, 3)
                    .forEach(index -> newRegistry.register(JobType.class, event -> {
                        calls.add(index);
                        if (index == failingIndex && event.type() == JobType.KILL) {
                            Failures.throwUnchecked(failure);
                        }
                    }));

            assertRethrows(
                    "Rule 3: the registry must not hide an error from the dispatcher",
                    failure,
                    () -> newRegistry.handle(new SimpleEvent<>(JobType.KILL)));
            assertThat(calls)
                    .as("No later handler is called after handler %d throws", failingIndex)
                    .hasSize(failingIndex + 1);
            calls.clear();
            assertDoesNotThrow(
                    "An exception affects no later event", () -> newRegistry.handle(new SimpleEvent<>(JobType.INIT)));
            assertThat(calls)
                    .as("Rule 1: every handler receives the next event")
                    .containsExactly(0, 1, 2);
        }

        @Test
        void startsNoThreads() {
            DesignRules.of(HandlerRegistry.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidThreadCreation();
        }
    }
}
