package workbook.machines.internal.table;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import workbook.machines.table.Transition;
import workbook.machines.table.TransitionTable;

/** The state diagram of a table, with one edge per connected pair of states. Ignored events are omitted. */
public final class StateDiagram {
    private record Edge(Enum<?> from, Enum<?> to) {}

    private final Enum<?> initialState;
    private final Map<Edge, List<String>> labels = new LinkedHashMap<>();

    private StateDiagram(TransitionTable<?, ?, ?, ?> table, Set<? extends Enum<?>> excludedTypes) {
        this.initialState = table.initialState();
        for (Transition<?, ?, ?, ?> transition : table.getTransitions()) {
            if (!(transition instanceof Transition.Ignored) && !excludedTypes.contains(transition.on())) {
                for (Enum<?> target : transition.targets()) {
                    labels.computeIfAbsent(new Edge(transition.from(), target), edge -> new ArrayList<>())
                            .add(transition.on().name());
                }
            }
        }
    }

    public static StateDiagram of(TransitionTable<?, ?, ?, ?> table) {
        return new StateDiagram(table, Set.of());
    }

    /** Returns the diagram without the event types in {@code types}, such as those that every state accepts. */
    public static StateDiagram ofExcluding(Set<? extends Enum<?>> types, TransitionTable<?, ?, ?, ?> table) {
        return new StateDiagram(table, types);
    }

    public String toMermaid() {
        StringBuilder text = new StringBuilder("stateDiagram-v2\n    [*] --> " + initialState.name() + "\n");
        labels.forEach((edge, types) -> text.append(
                "    %s --> %s: %s\n".formatted(edge.from().name(), edge.to().name(), String.join("<br>", types))));
        return text.toString();
    }

    /** Returns the diagram in Graphviz format. Names are quoted, because NODE and EDGE are DOT keywords. */
    public String toDot() {
        StringBuilder text = new StringBuilder("digraph {\n    \"" + initialState.name() + "\" [style=bold];\n");
        labels.forEach((edge, types) -> text.append("    \"%s\" -> \"%s\" [label=\"%s\"];\n"
                .formatted(edge.from().name(), edge.to().name(), String.join("\\n", types))));
        return text.append("}\n").toString();
    }
}
