package workbook.kit.explore;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The result of a {@link StateSpaceExplorer} search.
 *
 * @param stateCount the number of distinct states visited
 * @param exhaustive false if the search reached its state limit, and then checked only a sample of the runs
 * @param violation an action sequence that violates an invariant, if one was found
 */
public record ExplorationResult(int stateCount, boolean exhaustive, Optional<Violation> violation) {
    /**
     * A failing action sequence.
     *
     * @param shortest whether no failing sequence has fewer actions
     * @param cause the exception that the last action threw, if any
     */
    public record Violation(String message, List<String> actions, boolean shortest, Optional<RuntimeException> cause) {
        public Violation {
            actions = List.copyOf(actions);
        }

        @Override
        public String toString() {
            StringBuilder text = new StringBuilder(message)
                    .append(shortest ? "\nShortest failing action sequence:" : "\nFailing action sequence:");
            for (int step = 0; step < actions.size(); step++) {
                text.append(String.format(Locale.ROOT, "\n%4d. %s", step + 1, actions.get(step)));
            }
            return text.toString();
        }
    }

    /** Throws an {@link AssertionError} that lists the failing action sequence, if there is one. */
    public void assertNoViolation() {
        if (violation.isPresent()) {
            throw new AssertionError(
                    violation.get().toString(), violation.get().cause().orElse(null));
        }
    }
}
