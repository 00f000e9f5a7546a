package workbook.actors.api;

import java.time.Duration;
import java.util.function.Function;

/**
 * A parent's policy for a child whose handler throws. A child that fails while starting is always stopped.
 *
 * @param maxRestarts the number of restarts allowed per child within {@code window}; the next failure stops it
 * @param window a fixed, not sliding, period that starts at the first restart after the previous one expired
 */
public record SupervisorStrategy(Function<Throwable, Directive> decider, int maxRestarts, Duration window) {
    /** Restarts the child, with no restart limit. */
    public static final SupervisorStrategy DEFAULT = ofDirective(Directive.RESTART);

    public SupervisorStrategy {
        if (maxRestarts < 0 || !window.isPositive()) {
            throw new IllegalArgumentException(
                    "Expected maxRestarts >= 0 and a positive window, but got " + maxRestarts + " and " + window);
        }
    }

    public static SupervisorStrategy ofDirective(Directive directive) {
        return ofDecider(cause -> directive);
    }

    public static SupervisorStrategy ofDecider(Function<Throwable, Directive> decider) {
        return new SupervisorStrategy(decider, Integer.MAX_VALUE, Duration.ofSeconds(1));
    }

    public SupervisorStrategy withLimit(int restarts, Duration within) {
        return new SupervisorStrategy(decider, restarts, within);
    }
}
