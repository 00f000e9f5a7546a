package workbook.integrations.hadoop.table;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.conformance.RealSystemsPage.findCodeSpans;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.v2.app.job.impl.JobImpl;
import org.apache.hadoop.mapreduce.v2.app.job.impl.TaskAttemptImpl;
import org.apache.hadoop.mapreduce.v2.app.job.impl.TaskImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import workbook.integrations.hadoop.table.TransitionTableSummary.TransitionKey;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.testkit.conformance.RealSystemsPage;

/** Verifies that each transition is equal in the workbook's and Hadoop's tables, or is a documented difference. */
@ParameterizedClass(name = "{0}")
@MethodSource("createTablePairs")
class AppMasterTransitionTablesTest {
    private final RealSystemsPage document = RealSystemsPage.load();
    private final String machineName;
    private final TransitionTableSummary workbookTable;
    private final TransitionTableSummary hadoopTable;

    AppMasterTransitionTablesTest(
            String machineName, TransitionTableSummary workbookTable, TransitionTableSummary hadoopTable) {
        this.machineName = machineName;
        this.workbookTable = workbookTable;
        this.hadoopTable = hadoopTable;
    }

    static Stream<Arguments> createTablePairs() {
        return Stream.of(
                Arguments.of(
                        "job",
                        TransitionTableSummary.of(MachineComponentFactory.getJobTable()),
                        TransitionTableSummary.of(JobImpl.class)),
                Arguments.of(
                        "task",
                        TransitionTableSummary.of(MachineComponentFactory.getTaskTable()),
                        TransitionTableSummary.of(TaskImpl.class)),
                Arguments.of(
                        "attempt",
                        TransitionTableSummary.of(MachineComponentFactory.getAttemptTable()),
                        TransitionTableSummary.of(TaskAttemptImpl.class)));
    }

    @Test
    void usesOnlyHadoopStateAndEventNames() {
        assertThat(workbookTable.getStateAndEventNames()).isSubsetOf(hadoopTable.getStateAndEventNames());
    }

    @Test
    void documentsOmittedStatesAndEvents() {
        Set<String> omitted = hadoopTable.getStateAndEventNames();
        omitted.removeAll(workbookTable.getStateAndEventNames());

        assertThat(getDocumentedRows("Omitted states and events").flatMap(row -> findCodeSpans(row.get(1)).stream()))
                .containsExactlyInAnyOrderElementsOf(omitted);
    }

    @Test
    void documentsEveryDifferingTransition() {
        List<String> documented = new ArrayList<>();
        getDocumentedRows("Transitions that differ").forEach(row -> {
            for (String state : findCodeSpans(row.get(1))) {
                for (String event : findCodeSpans(row.get(2))) {
                    documented.add(formatDifference(
                            new TransitionKey(state, event),
                            parseOutcome(row.get(3), state),
                            parseOutcome(row.get(4), state)));
                }
            }
        });

        assertThat(documented)
                .containsExactlyInAnyOrderElementsOf(streamComparableKeys()
                        .filter(key -> !workbookTable.getOutcome(key).equals(hadoopTable.getOutcome(key)))
                        .map(key -> formatDifference(key, workbookTable.getOutcome(key), hadoopTable.getOutcome(key)))
                        .sorted()
                        .toList());
    }

    @Test
    void documentsTransitionCounts() {
        long equalCount = workbookTable.outcomes().keySet().stream()
                .filter(key -> workbookTable.getOutcome(key).equals(hadoopTable.getOutcome(key)))
                .count();

        assertThat(getDocumentedRows("Hadoop's job, task and attempt").map(row -> String.join(" | ", row)))
                .containsExactly("%s | %d | %d | %d | %d | %d"
                        .formatted(
                                machineName,
                                workbookTable.outcomes().size(),
                                equalCount,
                                workbookTable.countIgnoredTransitions(),
                                hadoopTable.outcomes().size(),
                                hadoopTable.countIgnoredTransitions()));
    }

    private Stream<List<String>> getDocumentedRows(String heading) {
        List<List<String>> rows = document.readTable(heading);
        assertThat(rows).allSatisfy(row -> assertThat(row.get(0)).isIn("job", "task", "attempt"));
        return rows.stream().filter(row -> row.get(0).equals(machineName));
    }

    private Stream<TransitionKey> streamComparableKeys() {
        Set<String> names = workbookTable.getStateAndEventNames();
        return Stream.concat(workbookTable.outcomes().keySet().stream(), hadoopTable.outcomes().keySet().stream())
                .distinct()
                .filter(key -> names.contains(key.state()) && names.contains(key.event()));
    }

    /** Parses a table cell, which lists target states, or is {@code self-transition} if the target is {@code state}. */
    private static String parseOutcome(String cell, String state) {
        if (cell.equals("self-transition")) {
            return state;
        }
        return findCodeSpans(cell).isEmpty() ? cell : TransitionTableSummary.formatTargets(findCodeSpans(cell));
    }

    private static String formatDifference(TransitionKey key, String workbookOutcome, String hadoopOutcome) {
        return "%s at %s: workbook %s, Hadoop %s".formatted(key.event(), key.state(), workbookOutcome, hadoopOutcome);
    }
}
