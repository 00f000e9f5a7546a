package workbook.machines.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import org.junit.jupiter.api.Test;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.table.DoorState;
import workbook.machines.table.TransitionTableBuilder;
import workbook.testkit.PropertyCheck;

class DenseTransitionTableTest {
    private static final List<DoorState> STATES = List.of(DoorState.values());
    private static final List<DoorState.DoorEventType> EVENT_TYPES = List.of(DoorState.DoorEventType.values());

    @Test
    void matchesTheSourceTable() {
        PropertyCheck.checkForAll(Arbitraries.integers().between(0, 0xFFFF), cells -> {
            TransitionTableBuilder<String, DoorState, DoorState.DoorEventType, String> builder =
                    MachineComponentFactory.createTableBuilder();
            IntStream.range(0, 16)
                    .filter(cell -> (cells & (1 << cell)) != 0)
                    .forEach(cell -> builder.from(STATES.get(cell % 4)).ignore(EVENT_TYPES.get(cell / 4)));
            var table = builder.build(DoorState.OPEN);
            var dense = new DenseTransitionTable<>(table.initialState(), table.getTransitions());

            assertThat(dense.getTransitions()).isEqualTo(table.getTransitions());
            for (DoorState state : DoorState.values()) {
                for (DoorState.DoorEventType eventType : DoorState.DoorEventType.values()) {
                    assertThat(dense.findTransition(state, eventType)).isSameAs(table.findTransition(state, eventType));
                }
            }
        });
    }
}
