package workbook.kit.explore;

import java.util.List;
import java.util.Optional;

/** A small system with invariants. It must be deterministic: equal action sequences produce equal states. */
public interface Model {
    /** Returns the actions enabled in this state, in a deterministic order. An action that throws is a violation. */
    List<ModelAction> getEnabledActions();

    /** Returns a description of the violated invariant, if any. Called in every state, so it can detect a deadlock. */
    Optional<String> findViolation();

    /** Returns a hash of the current state. States with equal fingerprints are explored only once. */
    default long computeFingerprint() {
        return StateHasher.computeHash(this, part -> false);
    }
}
