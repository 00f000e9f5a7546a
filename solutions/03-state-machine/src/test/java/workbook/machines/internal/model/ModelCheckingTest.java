package workbook.machines.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.machines.internal.model.InjectedFault.*;

import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Verifies for small jobs that the reference tables have every needed transition and satisfy the lesson's rules. */
class ModelCheckingTest {
    private static final int MAX_STATES = 5_000_000;

    static void exploreStates(List<Integer> tasksPerStage, InjectedFault... faults) {
        var result = AppMasterModel.exploreStates(tasksPerStage, new TreeSet<>(List.of(faults)), MAX_STATES);
        result.assertNoViolation();
        assertThat(result.exhaustive()).as("the search visited every state").isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void verifiesMapAndReduceWithAnyOneFault(InjectedFault fault) {
        exploreStates(List.of(1, 1), fault);
    }

    @Test
    void verifiesOneTaskWithSpeculationAndKill() {
        exploreStates(List.of(1), SPECULATION, KILL);
    }

    @Test
    void verifiesThreeStagesWithLostOutput() {
        exploreStates(List.of(1, 1, 1), LOST_OUTPUT);
    }

    @Test
    void verifiesTwoConcurrentMapsWithAFetchFailure() {
        exploreStates(List.of(2, 1), FETCH_FAILURE);
    }
}
