package workbook.machines;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.AttemptState;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.TaskState;
import workbook.machines.container.ContainerState;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.table.TableAnalyzer;
import workbook.machines.table.TransitionTable;

/** Static checks of the reference tables. */
class TransitionTablesTest {
    private static <S extends Enum<S>> void assertReachableAndTerminating(
            TransitionTable<?, S, ?, ?> table, Set<S> finalStates) {
        assertThat(MachineComponentFactory.createTableAnalyzer().findUnreachableStates(table))
                .isEmpty();
        assertThat(MachineComponentFactory.createTableAnalyzer().findNonTerminatingStates(table, finalStates))
                .isEmpty();
    }

    @Test
    void hasNoUnreachableOrNonTerminatingState() {
        assertReachableAndTerminating(
                MachineComponentFactory.getJobTable(),
                Arrays.stream(JobState.values()).filter(JobState::isFinal).collect(Collectors.toSet()));
        assertReachableAndTerminating(
                MachineComponentFactory.getTaskTable(), Set.of(TaskState.FAILED, TaskState.KILLED));
        assertReachableAndTerminating(
                MachineComponentFactory.getAttemptTable(), Set.of(AttemptState.FAILED, AttemptState.KILLED));
        assertReachableAndTerminating(MachineComponentFactory.buildContainerTable(), Set.of(ContainerState.DONE));
    }

    @Test
    void acceptsGlobalJobEventsInEveryState() {
        assertThat(MachineComponentFactory.createTableAnalyzer()
                        .findMissingTransitions(MachineComponentFactory.getJobTable(), JobEventType.class))
                .extracting(TableAnalyzer.MissingTransition::type)
                .doesNotContainAnyElementsOf(LessonDiagramsTest.GLOBAL_JOB_EVENT_TYPES)
                .doesNotContain(JobEventType.JOB_KILL);
    }

    /** The model reports each event once, but a real network duplicates and reorders messages. */
    @Test
    void acceptsEveryReportInEveryLaunchedAttemptState() {
        assertThat(MachineComponentFactory.createTableAnalyzer()
                        .findMissingTransitions(MachineComponentFactory.getAttemptTable(), AttemptEventType.class))
                .filteredOn(
                        missing -> missing.state() != AttemptState.NEW && missing.state() != AttemptState.UNASSIGNED)
                .extracting(TableAnalyzer.MissingTransition::type)
                .containsOnly(AttemptEventType.TA_SCHEDULE, AttemptEventType.TA_TOO_MANY_FETCH_FAILURE);
    }
}
