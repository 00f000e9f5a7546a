package workbook.kit.explore;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class StateHasherTest {
    private static class ValueHolder {
        @SuppressWarnings("UnusedVariable") // StateHasher reads it by reflection.
        @Nullable
        Object value;

        ValueHolder(@Nullable Object value) {
            this.value = value;
        }
    }

    private static final class ValueHolderSubclass extends ValueHolder {
        ValueHolderSubclass(Object value) {
            super(value);
        }
    }

    private record Pair(Object left, Object right) {}

    private static List<Object> createSamples() {
        ValueHolder cyclic = new ValueHolder(null);
        cyclic.value = cyclic;
        ValueHolder shared = new ValueHolder(1);
        return List.of(
                cyclic,
                new ValueHolder(null),
                new ValueHolder(1),
                new ValueHolderSubclass(1),
                new ValueHolderSubclass(2),
                new Pair(shared, shared),
                new Pair(new ValueHolder(1), new ValueHolder(1)),
                List.of(List.of(1), List.of(2)),
                List.of(List.of(1, 2), List.of()),
                Map.of(1, 2),
                Map.of(1, 3),
                Map.of(2, 2),
                "Aa",
                "BB",
                new long[] {1},
                new long[] {2},
                Optional.of(new ValueHolder(5)),
                Optional.of(new ValueHolder(6)),
                new AtomicReference<>(new ValueHolder(7)),
                Map.entry(1, new ValueHolder(8)),
                Map.entry(1, new ValueHolder(9)),
                Map.entry(2, new ValueHolder(9)),
                new Object(),
                new ReentrantLock(),
                new ThreadLocal<>(),
                Comparator.comparing(Pair::toString),
                "id@1",
                "id@2",
                true,
                false,
                Thread.State.NEW,
                Thread.State.BLOCKED,
                createCapturingLambda(1),
                createCapturingLambda(2));
    }

    private static Supplier<Integer> createCapturingLambda(int value) {
        return () -> value;
    }

    private static List<Long> computeHashes(List<Object> objects) {
        return objects.stream()
                .map(object -> StateHasher.computeHash(object, candidate -> false))
                .toList();
    }

    @Test
    void hashesEqualObjectGraphsEqually() {
        assertThat(computeHashes(createSamples())).isEqualTo(computeHashes(createSamples()));
    }

    @Test
    void hashesDifferentObjectGraphsDifferently() {
        assertThat(computeHashes(createSamples())).doesNotHaveDuplicates();
    }

    @Test
    void ignoresIdentityOfRecords() {
        Pair pair = new Pair(1, 2);

        assertThat(computeHashes(List.of(List.of(pair, pair))))
                .isEqualTo(computeHashes(List.of(List.of(pair, new Pair(1, 2)))));
    }

    @Test
    void ignoresExcludedObjects() {
        assertThat(StateHasher.computeHash(new ValueHolder("a"), String.class::isInstance))
                .isEqualTo(StateHasher.computeHash(new ValueHolder("b"), String.class::isInstance));
    }
}
