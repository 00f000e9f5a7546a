package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import workbook.testkit.DataRaces;

class DataRacesTest {
    /** One thread calls {@code start} and then one other method. */
    static final class TaskOwner {
        private boolean cancelled;
        private boolean finished;
        private volatile boolean published;
        private int ownerCallCount;
        private boolean closed;

        void start(Executor executor) {
            ownerCallCount++;
            CompletableFuture<Void> _ = CompletableFuture.runAsync(
                    () -> {
                        finished = !cancelled;
                        published = true;
                    },
                    executor);
        }

        boolean isFinished() {
            return finished;
        }

        void cancel() {
            cancelled = true;
        }

        boolean isPublished() {
            return ownerCallCount++ > 0 && published && finished;
        }

        void close(Executor executor) {
            if (!closed) {
                executor.execute(() -> closed = true);
            }
        }
    }

    static Class<?>[] getRacySamples() {
        return DataRaceSamples.Racy.class.getDeclaredClasses();
    }

    static Class<?>[] getSafeSamples() {
        return DataRaceSamples.Safe.class.getDeclaredClasses();
    }

    @ParameterizedTest
    @MethodSource("getRacySamples")
    void reportsTheFieldAndBothLines(Class<?> sample) {
        assertThatThrownBy(() -> checkSample(sample))
                .hasMessageContainingAll("Rule 1", sample.getSimpleName() + ".shared", "reads shared", "writes shared")
                .hasMessageMatching("(?s).*(\\s+DataRaceSamples.java:[1-9]\\d+ [^\n]+){2}.*");
    }

    @ParameterizedTest
    @MethodSource("getSafeSamples")
    void acceptsSafeDesign(Class<?> sample) {
        assertThatCode(() -> checkSample(sample)).doesNotThrowAnyException();
    }

    @Test
    void reportsRaceWithSingleThreadedMethod() {
        assertThatThrownBy(() -> DataRaces.of(DataRaceSamples.Racy.UnlockedGetter.class)
                        .calledByAnyThread("update")
                        .calledByOneThread("read")
                        .assertNone("Rule 1"))
                .hasMessageContaining("read reads shared, without synchronization");
    }

    @Test
    void reportsRaceBetweenTheOnlyCallingThreadAndATask() {
        assertThatThrownBy(() -> checkTaskOwner("isFinished")).hasMessageContaining("isFinished reads finished");
        assertThatThrownBy(() -> checkTaskOwner("cancel")).hasMessageContaining("cancel writes cancelled");
    }

    @Test
    void acceptsConfinedFieldAndTaskThatTheMethodSubmits() {
        assertThatCode(() -> checkTaskOwner("isPublished")).doesNotThrowAnyException();
        assertThatCode(() -> checkTaskOwner("close")).doesNotThrowAnyException();
    }

    @Test
    void rejectsUnknownMethodName() {
        assertThatThrownBy(
                        () -> DataRaces.of(DataRaceSamples.Safe.Monitor.class).calledByAnyThread("write"))
                .hasMessage("Monitor declares no non-private method write");
    }

    private static void checkTaskOwner(String methodName) {
        DataRaces.of(TaskOwner.class).calledDuringTasks(methodName).assertNone("Rule 1");
    }

    private static void checkSample(Class<?> sample) {
        DataRaces.of(sample).calledByAnyThread("update", "read").assertNone("Rule 1");
    }
}
