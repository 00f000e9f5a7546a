package workbook.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * Model-checks each operation on an object against every other operation and against itself. Both calls must terminate,
 * and their results and the final state must be those of one of the two sequential orders. The object under test
 * supplies those expected values itself. Not thread-safe.
 *
 * <p>Results are compared by {@code toString}. An operation must neither throw nor block in either sequential order.
 */
public final class InterleavingPairs<T> {
    /** A call on the object under test. */
    @FunctionalInterface
    public interface Call<T> {
        @Nullable
        Object apply(T target) throws Throwable;
    }

    private record Operation<T>(String name, Call<T> call, boolean isReadOnly) {}

    // Lincheck instruments an object's class when the object is read from a static field.
    private static volatile @Nullable Object sharedTarget;

    private final Supplier<T> factory;
    private final List<Operation<T>> operations = new ArrayList<>();

    InterleavingPairs(Supplier<T> factory) {
        this.factory = factory;
    }

    /** Adds an operation that changes the state, and whose result is not compared. */
    public InterleavingPairs<T> addCommand(String name, ThrowingConsumer<T> command) {
        return addCall(name, target -> {
            command.accept(target);
            return null;
        });
    }

    /** Adds an operation that changes the state and returns a result. */
    public InterleavingPairs<T> addCall(String name, Call<T> call) {
        operations.add(new Operation<>(name, call, false));
        return this;
    }

    /** Adds a read-only operation. It is not raced against other read-only operations. */
    public InterleavingPairs<T> addQuery(String name, Call<T> query) {
        operations.add(new Operation<>(name, query, true));
        return this;
    }

    /**
     * Explores up to {@code maxInterleavings} of each pair, and fails with {@code invariant} and the interleaving.
     *
     * @param stateReader describes the state after both calls, such as {@code "finished: 1, killed: 0"}
     */
    public void checkInvariant(String invariant, int maxInterleavings, Call<T> stateReader) throws Throwable {
        if (operations.stream().allMatch(Operation::isReadOnly)) {
            throw new IllegalStateException("Call addCommand or addCall before checkInvariant");
        }
        List<Interleavings.Scenario> scenarios = new ArrayList<>();
        for (int index = 0; index < operations.size(); index++) {
            Operation<T> first = operations.get(index);
            for (Operation<T> second : operations.subList(index, operations.size())) {
                if (!first.isReadOnly() || !second.isReadOnly()) {
                    scenarios.add(createScenario(invariant, first, second, stateReader));
                }
            }
        }
        Interleavings.checkScenarios(scenarios, maxInterleavings);
    }

    /** Makes the sequential calls at once, while the test's timeouts still apply. */
    private Interleavings.Scenario createScenario(
            String invariant, Operation<T> first, Operation<T> second, Call<T> stateReader) throws Throwable {
        String forward = runSequentially(first, second, false, stateReader);
        String backward = runSequentially(first, second, true, stateReader);
        String expected = "Expected: " + forward + (forward.equals(backward) ? "" : "\n      or: " + backward);
        String heading =
                invariant + "\nThread 1 calls " + first.name() + " while Thread 2 calls " + second.name() + ".";
        Call<T> firstCall = first.call();
        Call<T> secondCall = second.call();
        return new Interleavings.Scenario(heading, () -> {
            sharedTarget = factory.get();
            @SuppressWarnings("unchecked")
            T target = (T) Objects.requireNonNull(sharedTarget);
            @Nullable Object[] results = new Object[2];
            Interleavings.runInParallel(
                    () -> results[0] = firstCall.apply(target), () -> results[1] = secondCall.apply(target));
            String actual = formatOutcome(results[0], results[1], stateReader.apply(target));
            if (!actual.equals(forward) && !actual.equals(backward)) {
                throw new AssertionError(
                        "No sequential order of the calls gives this outcome.\n" + expected + "\n  Actual: " + actual);
            }
        });
    }

    private String runSequentially(Operation<T> first, Operation<T> second, boolean isReversed, Call<T> stateReader)
            throws Throwable {
        T target = factory.get();
        Object earlier = (isReversed ? second : first).call().apply(target);
        Object later = (isReversed ? first : second).call().apply(target);
        return formatOutcome(isReversed ? later : earlier, isReversed ? earlier : later, stateReader.apply(target));
    }

    private static String formatOutcome(
            @Nullable Object firstResult, @Nullable Object secondResult, @Nullable Object state) {
        return (firstResult == null ? "" : "Thread 1 gets " + firstResult + "; ")
                + (secondResult == null ? "" : "Thread 2 gets " + secondResult + "; ")
                + state;
    }
}
