package workbook.machines.launch;

import java.util.ArrayList;
import java.util.List;

/** Exercise 3.1. The intended behavior of {@link FlagBasedLaunchController}, as a table. Not thread-safe. */
public final class TableDrivenLaunchController implements LaunchController {
    private final List<TransitionRule> rules = createRules();
    private State state = State.DOWNLOADING;

    /** Returns exactly one transition for each possible pair of a state and an input. */
    public static List<TransitionRule> createRules() {
        List<TransitionRule> rules = new ArrayList<>();
        rules.add(new TransitionRule(State.DOWNLOADING, Input.DOWNLOADED, Action.LAUNCH, State.RUNNING));
        // @swap known-transitions 1
        // @with // TODO 3.1, step 1: Add the four other correct cases of the flag-based version. About 4 lines.
        rules.add(new TransitionRule(State.DOWNLOADING, Input.KILL, Action.NOTHING, State.CANCELLING));
        rules.add(new TransitionRule(State.RUNNING, Input.EXITED, Action.CLEAN_UP, State.DONE));
        rules.add(new TransitionRule(State.RUNNING, Input.KILL, Action.STOP_AND_CLEAN_UP, State.KILLED));
        // @part late-kill
        rules.add(new TransitionRule(State.DONE, Input.KILL, Action.NOTHING, State.DONE));
        // @end
        // @end
        // @swap missing-transition 2
        // @with // TODO 3.1, step 2: Add the case that the flag-based version misses. About 1 line.
        rules.add(new TransitionRule(State.CANCELLING, Input.DOWNLOADED, Action.CLEAN_UP, State.KILLED));
        // @end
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
        // @todo follow 1 perform the matching transition
        // @say Do not hard-code any state or input here.
        for (TransitionRule rule : rules) {
            if (rule.from() == state && rule.on() == input) {
                state = rule.to();
                return rule.action();
            }
        }
        // @part no-rule
        throw new IllegalStateException("No transition for " + input + " at " + state);
        // @end
        // @end
    }
}
