package workbook.testkit;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Ids that are equal but not identical, and ids that are distinct but easy to confuse. */
public final class SimilarIds {
    /** A check on two distinct ids. */
    @FunctionalInterface
    public interface PairCheck<T> {
        void accept(T first, T second) throws Throwable;
    }

    private record Pair<T>(T first, T second, String similarity) {}

    private static final List<Pair<String>> STRING_PAIRS = List.of(
            new Pair<>("id-Aa", "id-BB", "have the same hash code"),
            new Pair<>("id-1", "id-10", "have a common prefix"),
            new Pair<>("id-1", "x-id-1", "have a common suffix"),
            new Pair<>("id-a", "id-A", "differ only in case"),
            new Pair<>("id-9", "id-10", "sort differently as text and as numbers"),
            new Pair<>("id-1", "id-01", "differ only in a leading zero"));

    private static final List<Pair<Integer>> NUMBER_PAIRS = List.of(
            new Pair<>(1, 10, "have a common prefix"),
            new Pair<>(9, 10, "sort differently as text and as numbers"),
            new Pair<>(1, 65_537, "have the same low 16 bits"),
            new Pair<>(1000, 1001, "are outside the Integer cache"));

    private SimilarIds() {}

    /** Runs {@code check} on ids made from each pair of similar strings, in both orders. */
    public static <T> void checkStringPairs(Function<String, T> createId, PairCheck<T> check) {
        STRING_PAIRS.forEach(pair -> checkBothOrders(pair, createId, check));
    }

    /** Runs {@code check} on ids made from each pair of similar numbers, in both orders. */
    public static <T> void checkNumberPairs(IntFunction<T> createId, PairCheck<T> check) {
        NUMBER_PAIRS.forEach(pair -> checkBothOrders(pair, createId::apply, check));
    }

    /** Runs {@code check} on the first two distinct {@code candidates} with the same hash code, in both orders. */
    public static <T> void checkHashCollision(Iterable<T> candidates, PairCheck<T> check) {
        Map<Integer, T> byHashCode = new HashMap<>();
        for (T candidate : candidates) {
            T earlier = byHashCode.putIfAbsent(candidate.hashCode(), candidate);
            if (earlier != null && !earlier.equals(candidate)) {
                checkBothOrders(new Pair<>(earlier, candidate, "have the same hash code"), id -> id, check);
                return;
            }
        }
        throw new IllegalArgumentException("candidates has no two distinct values with the same hash code");
    }

    /** Returns an equal copy of a string or a record. Nested strings and records are copied too. */
    @SuppressWarnings("unchecked")
    public static <T> T copyOf(T id) {
        if (!(id instanceof String || id instanceof Record)) {
            throw new IllegalArgumentException("id must be a String or a record, but is a " + id.getClass());
        }
        return (T) (id instanceof String text ? new String(text.toCharArray()) : copyRecord(id));
    }

    private static Object copyRecord(Object original) {
        RecordComponent[] components = original.getClass().getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        @Nullable Object[] values = new Object[components.length];
        try {
            for (int index = 0; index < components.length; index++) {
                Method accessor = components[index].getAccessor();
                accessor.setAccessible(true);
                Object value = accessor.invoke(original);
                types[index] = components[index].getType();
                values[index] = value instanceof String || value instanceof Record ? copyOf(value) : value;
            }
            Constructor<?> constructor = original.getClass().getDeclaredConstructor(types);
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot copy " + original, e);
        }
    }

    private static <V, T> void checkBothOrders(Pair<V> pair, Function<V, T> createId, PairCheck<T> check) {
        List<T> ids = List.of(createId.apply(pair.first()), createId.apply(pair.second()));
        for (List<T> order : List.of(ids, ids.reversed())) {
            FailureContext.runCase(
                    () -> "With the distinct ids " + order.getFirst() + " and " + order.getLast() + ", which "
                            + pair.similarity() + ":",
                    () -> check.accept(order.getFirst(), order.getLast()));
        }
    }
}
