package workbook.kit.explore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StateSpaceExplorerTest {
    /** Models threads that each read a shared counter and then write the incremented value. */
    private static final class IncrementModel implements Model {
        private final int[] readValues;
        private final int[] completedSteps;
        private final boolean atomic;
        private int sharedCounter;

        IncrementModel(int threadCount, boolean atomic) {
            this.readValues = new int[threadCount];
            this.completedSteps = new int[threadCount];
            this.atomic = atomic;
        }

        @Override
        public List<ModelAction> getEnabledActions() {
            return IntStream.range(0, readValues.length)
                    .filter(thread -> completedSteps[thread] < 2)
                    .mapToObj(thread -> ModelAction.of(
                            thread + (completedSteps[thread] == 0 ? " reads" : " writes"), () -> executeStep(thread)))
                    .toList();
        }

        private void executeStep(int thread) {
            if (completedSteps[thread]++ == 1) {
                sharedCounter = (atomic ? sharedCounter : readValues[thread]) + 1;
            } else if (!atomic) {
                readValues[thread] = sharedCounter;
            }
        }

        @Override
        public Optional<String> findViolation() {
            return Optional.of("An update was lost")
                    .filter(message -> getEnabledActions().isEmpty() && sharedCounter != readValues.length);
        }
    }

    /** Models a sum to which each action adds 1 or 10. */
    private static final class AdditionModel implements Model {
        private final int forbiddenSum;
        private final int throwingSum;
        private int sum;

        AdditionModel(int forbiddenSum, int throwingSum) {
            this.forbiddenSum = forbiddenSum;
            this.throwingSum = throwingSum;
        }

        @Override
        public List<ModelAction> getEnabledActions() {
            return List.of(ModelAction.of("+1", () -> addToSum(1)), ModelAction.of("+10", () -> addToSum(10)));
        }

        private void addToSum(int amount) {
            sum += amount;
            if (sum == throwingSum) {
                throw new ArithmeticException("Too high");
            }
        }

        @Override
        public Optional<String> findViolation() {
            return Optional.of("Forbidden").filter(message -> sum == forbiddenSum);
        }
    }

    @Test
    void reportsInterleavingThatLosesUpdate() {
        assertThatThrownBy(StateSpaceExplorer.explore(() -> new IncrementModel(2, false), 100)::assertNoViolation)
                .isInstanceOf(AssertionError.class)
                .hasMessage("""
                        An update was lost
                        Shortest failing action sequence:
                           1. 0 reads
                           2. 1 reads
                           3. 0 writes
                           4. 1 writes""");
    }

    @Test
    void visitsEachStateOnce() {
        assertThat(StateSpaceExplorer.explore(() -> new IncrementModel(4, true), 81))
                .isEqualTo(new ExplorationResult(81, true, Optional.empty()));
    }

    @Test
    void acceptsCorrectModelThatExceedsStateLimit() {
        assertThat(StateSpaceExplorer.explore(() -> new IncrementModel(4, true), 80))
                .isEqualTo(new ExplorationResult(81, false, Optional.empty()));
    }

    @Test
    void findsViolationBeyondStateLimit() {
        assertThatThrownBy(StateSpaceExplorer.explore(() -> new IncrementModel(4, false), 3)::assertNoViolation)
                .hasMessageStartingWith("An update was lost\nFailing action sequence:");
    }

    @Test
    void reportsRunThatNeverEnds() {
        assertThat(findFirstViolation(() -> new AdditionModel(-1, -1)).message())
                .contains("Expected every run to end", "\n  +1");
    }

    @Test
    void reportsCycleWithinStateLimit() {
        record CyclicModel() implements Model {
            @Override
            public List<ModelAction> getEnabledActions() {
                return List.of(ModelAction.of("retry", () -> {}));
            }

            @Override
            public Optional<String> findViolation() {
                return Optional.empty();
            }
        }

        assertThat(findFirstViolation(CyclicModel::new).message())
                .contains("Expected every run to end")
                .endsWith("retry");
    }

    @Test
    void findsShortestPathToViolation() {
        assertThat(findFirstViolation(() -> new AdditionModel(21, -1)).actions())
                .containsExactly("+1", "+10", "+10");
    }

    @Test
    void checksInitialState() {
        assertThat(findFirstViolation(() -> new AdditionModel(0, -1)).actions()).isEmpty();
    }

    @Test
    void endsPathAtActionThatThrows() {
        ExplorationResult.Violation violation = findFirstViolation(() -> new AdditionModel(-1, 11));

        assertThat(violation.message()).isEqualTo("Too high");
        assertThat(violation.actions()).containsExactly("+1", "+10");
        assertThat(violation.cause()).containsInstanceOf(ArithmeticException.class);
    }

    @Test
    void detectsNondeterministicModel() {
        AtomicInteger threadCount = new AtomicInteger(2);

        assertThatThrownBy(
                        () -> StateSpaceExplorer.explore(() -> new IncrementModel(threadCount.getAndSet(1), true), 100))
                .hasMessageContaining("different state");
    }

    private static ExplorationResult.Violation findFirstViolation(Supplier<Model> modelFactory) {
        return StateSpaceExplorer.explore(modelFactory, 1000).violation().orElseThrow();
    }
}
