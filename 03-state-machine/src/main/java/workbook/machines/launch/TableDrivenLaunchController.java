package workbook.machines.launch;

import java.util.ArrayList;
import java.util.List;
import workbook.kit.Todo;

/** Exercise 3.1. The intended behavior of {@link FlagBasedLaunchController}, as a table. Not thread-safe. */
public final class TableDrivenLaunchController implements LaunchController {
    private final List<TransitionRule> rules = createRules();
    private State state = State.DOWNLOADING;

    /** Returns exactly one transition for each possible pair of a state and an input. */
    public static List<TransitionRule> createRules() {
        List<TransitionRule> rules = new ArrayList<>();
        rules.add(new TransitionRule(State.DOWNLOADING, Input.DOWNLOADED, Action.LAUNCH, State.RUNNING));
        // TODO 3.1, step 1: Add the four other correct cases of the flag-based version. About 4 lines.
        // TODO 3.1, step 2: Add the case that the flag-based version misses. About 1 line.
        return List.copyOf(rules);
    }

    /**
     * Performs the transition for the current state and {@code input}, and returns its action.
     *
     * @throws IllegalStateException if there is no such transition. The state is unchanged, and the message names the
     *     state and the input.
     */
    @Override
    public Action handleInput(Input input) {
        // TODO 3.1, step 1: Do not hard-code any state or input here. About 7 lines.
        throw new Todo("3.1", "perform the matching transition");
    }
}
