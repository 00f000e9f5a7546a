package workbook.kit.sim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds a minimal subset of fault indexes with which a run still fails. */
final class Shrinker {
    /** The number of subsets of 8 faults. */
    private static final int MAX_EXTRA_RUNS = 256;

    private final int faultCount;
    private final Predicate<List<Integer>> test;
    private final Map<List<Integer>, Boolean> cachedResults = new HashMap<>();
    private int remainingRuns = MAX_EXTRA_RUNS;

    private Shrinker(int faultCount, Predicate<List<Integer>> test) {
        this.faultCount = faultCount;
        this.test = test;
    }

    /** Returns the smallest failing subset found. {@code stillFails} must hold for all {@code count} indexes. */
    static List<Integer> findMinimalSubset(int count, Predicate<List<Integer>> stillFails) {
        Shrinker shrinker = new Shrinker(count, stillFails);
        List<Integer> localMinimum = shrinker.removeChunksWhileFailing();
        // The result is a local minimum, so also search the smaller subsets.
        for (int size = 0; size < localMinimum.size(); size++) {
            Optional<List<Integer>> smaller = shrinker.findFailingSubset(List.of(), 0, size);
            if (smaller.isPresent()) {
                return smaller.get();
            }
        }
        return localMinimum;
    }

    private List<Integer> removeChunksWhileFailing() {
        List<Integer> kept = IntStream.range(0, faultCount).boxed().toList();
        int chunk = faultCount;
        while (chunk > 0) {
            int before = kept.size();
            for (int start = 0; start < kept.size(); ) {
                List<Integer> remaining = new ArrayList<>(kept);
                remaining
                        .subList(start, Math.min(start + chunk, remaining.size()))
                        .clear();
                if (isFailing(remaining)) {
                    kept = remaining;
                } else {
                    start += chunk;
                }
            }
            chunk = chunk == 1 && kept.size() < before ? 1 : chunk / 2;
        }
        return kept;
    }

    private Optional<List<Integer>> findFailingSubset(List<Integer> chosen, int next, int size) {
        if (chosen.size() == size) {
            remainingRuns--;
            return isFailing(chosen) ? Optional.of(chosen) : Optional.empty();
        }
        for (int fault = next; fault < faultCount && remainingRuns > 0; fault++) {
            List<Integer> extended = new ArrayList<>(chosen);
            extended.add(fault);
            Optional<List<Integer>> found = findFailingSubset(extended, fault + 1, size);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private boolean isFailing(List<Integer> kept) {
        return cachedResults.computeIfAbsent(kept, test::test);
    }
}
