package workbook.integrations.hadoop.table;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.state.StateMachineFactory;
import workbook.integrations.hadoop.PrivateFieldReader;
import workbook.machines.table.Transition;
import workbook.machines.table.TransitionTable;

/** Maps state and event names to each transition's outcome, to compare workbook and Hadoop tables. */
record TransitionTableSummary(Map<TransitionKey, String> outcomes) {
    static final String IGNORED = "ignored";
    static final String NO_TRANSITION = "no transition";

    record TransitionKey(String state, String event) {}

    static TransitionTableSummary of(TransitionTable<?, ?, ?, ?> workbookTable) {
        TransitionTableSummary summary = new TransitionTableSummary(new HashMap<>());
        workbookTable
                .getTransitions()
                .forEach(transition -> summary.addTransition(
                        transition.from(),
                        transition.on(),
                        transition instanceof Transition.Ignored,
                        transition.targets()));
        return summary;
    }

    /** Summarizes the transition table of {@code hadoopClass}, such as {@code JobImpl}. */
    static <S extends Enum<S>, T extends Enum<T>> TransitionTableSummary of(Class<?> hadoopClass) {
        StateMachineFactory<?, S, T, ?> factory =
                PrivateFieldReader.readField(hadoopClass, "stateMachineFactory", null);
        TransitionTableSummary summary = new TransitionTableSummary(new HashMap<>());
        HadoopTransition.readTransitions(factory)
                .forEach(arc -> summary.addTransition(arc.from(), arc.on(), arc.isIgnored(), arc.targets()));
        return summary;
    }

    static String formatTargets(Collection<?> targets) {
        return targets.stream().map(String::valueOf).sorted().collect(Collectors.joining(" or "));
    }

    String getOutcome(TransitionKey key) {
        return outcomes.getOrDefault(key, NO_TRANSITION);
    }

    /** Returns the name of every state and event type that has a transition. */
    Set<String> getStateAndEventNames() {
        Set<String> names = new TreeSet<>();
        for (TransitionKey key : outcomes.keySet()) {
            names.add(key.state());
            names.add(key.event());
        }
        return names;
    }

    long countIgnoredTransitions() {
        return outcomes.values().stream().filter(IGNORED::equals).count();
    }

    private void addTransition(Enum<?> from, Enum<?> on, boolean ignored, Set<?> targets) {
        outcomes.put(new TransitionKey(from.name(), on.name()), ignored ? IGNORED : formatTargets(targets));
    }
}
