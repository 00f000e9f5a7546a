package workbook.machines;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import workbook.machines.api.event.JobEventType;
import workbook.machines.internal.table.StateDiagram;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.testkit.WorkbookRoot;

/** Checks that the lesson's state diagrams match the reference tables. */
class LessonDiagramsTest {
    static final Set<JobEventType> GLOBAL_JOB_EVENT_TYPES = EnumSet.of(
            JobEventType.JOB_DIAGNOSTIC_UPDATE,
            JobEventType.JOB_COUNTER_UPDATE,
            JobEventType.INTERNAL_ERROR,
            JobEventType.JOB_AM_REBOOT);

    static Stream<StateDiagram> createDiagrams() {
        return Stream.of(
                StateDiagram.of(MachineComponentFactory.getAttemptTable()),
                StateDiagram.of(MachineComponentFactory.getTaskTable()),
                StateDiagram.ofExcluding(GLOBAL_JOB_EVENT_TYPES, MachineComponentFactory.getJobTable()));
    }

    @ParameterizedTest
    @MethodSource("createDiagrams")
    void matchesTheDiagramInTheLesson(StateDiagram diagram) throws IOException {
        String lesson = Files.readString(WorkbookRoot.findDirectory().resolve("03-state-machine/README.md"))
                .replace("\r\n", "\n");
        String block = "```mermaid\n" + diagram.toMermaid() + "```";

        assertThat(lesson)
                .withFailMessage("A table has changed. Replace its diagram in the lesson with:%n%s", block)
                .contains(block);
    }
}
