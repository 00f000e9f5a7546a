package workbook.testkit;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.ThrowingConsumer;
import workbook.testkit.ObjectGraph.Reference;

/** Finds memory leaks in the object graph of a student's object, which no other thread may modify meanwhile. */
public final class Reachability {
    private static final int DEFAULT_CYCLE_COUNT = 100;

    private final Object root;
    private final List<Object> excluded;

    private Reachability(Object root, List<Object> excluded) {
        this.root = root;
        this.excluded = excluded;
    }

    /** The traversal does not enter {@code excluded}, a mock, or an object whose class is declared in a test class. */
    public static Reachability of(Object root, Object... excluded) {
        return new Reachability(root, List.of(excluded));
    }

    /** Asserts that no reachable object equals {@code released}. */
    public void assertReleased(String description, Object released) {
        assertNoneMatch(description, released::equals);
    }

    public void assertNoneMatch(String description, Predicate<Object> isLeaked) {
        for (Reference reference : ObjectGraph.findReferences(root, excluded)) {
            Object target = reference.target();
            if (isLeaked.test(target)) {
                throw new AssertionError(description + "\nExpected no remaining reference to " + formatObject(target)
                        + ", but it is still reachable through " + reference.formatPath() + ".");
            }
        }
    }

    /** Like {@link #assertNoGrowth(String, int, ThrowingConsumer)}, with a {@code cycleCount} of 100. */
    public void assertNoGrowth(String description, ThrowingConsumer<Integer> cycle) {
        assertNoGrowth(description, DEFAULT_CYCLE_COUNT, cycle);
    }

    /**
     * Runs {@code cycleCount} cycles to fill any bounded buffer, then twice as many, and asserts that those retain less
     * than one element per two cycles. {@code cycle} receives 1, 2, 3 and so on, from which it makes new ids.
     */
    public void assertNoGrowth(String description, int cycleCount, ThrowingConsumer<Integer> cycle) {
        runCycles(1, cycleCount, cycle);
        Map<String, Long> growthByPath = new TreeMap<>();
        addElementCounts(growthByPath, -1);
        runCycles(cycleCount + 1, 3 * cycleCount, cycle);
        addElementCounts(growthByPath, 1);
        long growth = growthByPath.values().stream().mapToLong(Long::longValue).sum();
        if (growth >= cycleCount) {
            String path = Collections.max(growthByPath.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            throw new AssertionError(description + "\nExpected constant memory use, but " + 2 * cycleCount
                    + " completed cycles retained " + growth + " more elements. The largest growth is in " + path
                    + ".");
        }
    }

    private void addElementCounts(Map<String, Long> countsByPath, int sign) {
        for (Reference reference : ObjectGraph.findReferences(root, excluded)) {
            countsByPath.merge(reference.formatPath(), sign * reference.countElements(), Long::sum);
        }
    }

    private static void runCycles(int first, int last, ThrowingConsumer<Integer> cycle) {
        IntStream.rangeClosed(first, last)
                .forEach(
                        number -> FailureContext.runCase(() -> "In cycle " + number + ":", () -> cycle.accept(number)));
    }

    private static String formatObject(Object target) {
        Class<?> type = target.getClass();
        if (type.isHidden() || type.isAnonymousClass()) {
            return "the callback";
        }
        String text = target.toString();
        return text.startsWith(type.getName() + "@") ? "the " + type.getSimpleName() : text;
    }
}
