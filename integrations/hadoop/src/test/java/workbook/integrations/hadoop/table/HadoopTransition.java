package workbook.integrations.hadoop.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.state.StateMachineFactory;
import workbook.integrations.hadoop.PrivateFieldReader;

/** One transition of a Hadoop {@code StateMachineFactory}. {@code hook} is null if the transition has none. */
record HadoopTransition<S, T>(S from, T on, Set<S> targets, Object hook) {
    /** Returns the transitions of {@code factory}, on which {@code installTopology} must have been called. */
    static <S extends Enum<S>, T extends Enum<T>> List<HadoopTransition<S, T>> readTransitions(
            StateMachineFactory<?, S, T, ?> factory) {
        Map<S, Map<T, Object>> table =
                PrivateFieldReader.readField(StateMachineFactory.class, "stateMachineTable", factory);
        List<HadoopTransition<S, T>> arcs = new ArrayList<>();
        table.forEach((from, arcsByEventType) -> {
            // The initial state is a key even if it has no transitions.
            if (arcsByEventType != null) {
                arcsByEventType.forEach((on, arc) -> arcs.add(new HadoopTransition<>(
                        from, on, readTargetStates(arc), PrivateFieldReader.readField(arc.getClass(), "hook", arc))));
            }
        });
        return arcs;
    }

    /** Hadoop represents an ignored event as a self-transition without a hook. */
    boolean isIgnored() {
        return hook == null && targets.equals(Set.of(from));
    }

    private static <S> Set<S> readTargetStates(Object arc) {
        Class<?> arcClass = arc.getClass();
        return arcClass.getSimpleName().equals("SingleInternalArc")
                ? Set.of(PrivateFieldReader.<S>readField(arcClass, "postState", arc))
                : PrivateFieldReader.readField(arcClass, "validPostStates", arc);
    }
}
