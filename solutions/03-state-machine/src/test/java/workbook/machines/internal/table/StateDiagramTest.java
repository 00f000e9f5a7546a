package workbook.machines.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.machines.table.DoorState.*;
import static workbook.machines.table.DoorState.DoorEventType.*;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.table.DoorState;
import workbook.machines.table.TransitionTable;
import workbook.machines.table.TransitionTableBuilder;

class StateDiagramTest {
    private static TransitionTable<String, DoorState, DoorState.DoorEventType, String> createDoorTable() {
        TransitionTableBuilder<String, DoorState, DoorState.DoorEventType, String> table =
                MachineComponentFactory.createTableBuilder();
        table.from(CLOSED).on(PUSH, OPEN).on(PULL, OPEN).ignore(KNOCK);
        table.from(CLOSED).on(TURN_KEY, Set.of(LOCKED, CLOSED), (operand, event) -> LOCKED);
        return table.build(CLOSED);
    }

    @Test
    void toMermaidEmitsOneEdgePerPairOfStates() {
        assertThat(StateDiagram.of(createDoorTable()).toMermaid()).isEqualTo("""
                stateDiagram-v2
                    [*] --> CLOSED
                    CLOSED --> OPEN: PUSH<br>PULL
                    CLOSED --> CLOSED: TURN_KEY
                    CLOSED --> LOCKED: TURN_KEY
                """);
    }

    @Test
    void toDotOmitsExcludedEventTypes() {
        assertThat(StateDiagram.ofExcluding(Set.of(TURN_KEY), createDoorTable()).toDot())
                .isEqualTo("""
                digraph {
                    "CLOSED" [style=bold];
                    "CLOSED" -> "OPEN" [label="PUSH\\nPULL"];
                }
                """);
    }

    @Test
    void rendersATableWithNoTransitions() {
        TransitionTable<String, DoorState, DoorState.DoorEventType, String> empty =
                new DenseTransitionTable<>(OPEN, List.of());

        assertThat(StateDiagram.of(empty).toMermaid()).isEqualTo("stateDiagram-v2\n    [*] --> OPEN\n");
    }
}
