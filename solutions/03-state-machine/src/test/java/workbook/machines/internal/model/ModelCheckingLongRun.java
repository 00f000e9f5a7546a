package workbook.machines.internal.model;

import static workbook.machines.internal.model.InjectedFault.*;
import static workbook.machines.internal.model.ModelCheckingTest.exploreStates;

import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks larger jobs than {@link ModelCheckingTest}. It takes minutes, so Maven runs it only with {@code -Dtest}. */
class ModelCheckingLongRun {
    @ParameterizedTest
    @EnumSource
    void verifiesMapAndReduceWithAnyTwoFaults(InjectedFault first) {
        EnumSet.range(first, COMMIT_FAILURE).stream()
                .filter(second -> second != first)
                .forEach(second -> exploreStates(List.of(1, 1), first, second));
    }

    @Test
    void verifiesMapAndReduceWithKillSpeculationAndLostOutput() {
        exploreStates(List.of(1, 1), KILL, SPECULATION, LOST_OUTPUT);
    }

    @Test
    void verifiesThreeStagesWithLostOutputAndAFetchFailure() {
        exploreStates(List.of(1, 1, 1), LOST_OUTPUT, FETCH_FAILURE);
    }

    @Test
    void verifiesTwoReducesWithAKillAndAFatalFailure() {
        exploreStates(List.of(1, 2), KILL, FATAL_FAILURE);
    }
}
