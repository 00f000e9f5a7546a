package workbook.kit.sim;

import java.util.Optional;

/** A condition that is checked after every step. The check must be fast and free of side effects on the nodes. */
public interface Invariant {
    InvariantDescription getDescription();

    /** Returns the current violation, if any, as a sentence that names the nodes: {@code master removes worker-1}. */
    Optional<String> findViolation();
}
