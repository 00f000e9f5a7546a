package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import workbook.cli.files.FileOperations;

/** A timeout under CPU starvation is retried in a new JVM and never cached. */
class InconclusiveVerdictTest extends AbstractCliTest {
    private static final String CORRECT_BODY = "Starvation.simulate(); return 2 * n;";

    @Test
    void checkRetriesAStarvedStepInANewJvm() throws IOException {
        Path jvmIds = starveFirstJvms(1);
        writeDoubler(CORRECT_BODY);

        runCommand("check 1.2").assertOutput(0, "1 passed");

        assertThat(FileOperations.listDirectory(jvmIds)).hasSize(2);
    }

    @Test
    void checkDoesNotCacheAStepThatIsStarvedTwice() throws IOException {
        starveFirstJvms(2);
        writeDoubler(CORRECT_BODY);

        runCommand("check 1.2").assertOutput(1, "inconclusive");

        assertThat(getExerciseStatuses()).containsEntry("1.2", "passed");
    }

    @Test
    void gradeDoesNotCacheAStepThatIsStarvedTwice() throws IOException {
        starveFirstJvms(2);
        writeDoubler(CORRECT_BODY);
        Path submission =
                new SubmissionBuilder().withFile(DOUBLER, readFile(DOUBLER)).writeDirectory(root.resolveSibling("ann"));
        Path outputDirectory = root.resolve("grades");

        runCommand("grade --only 1.2 --output", outputDirectory, submission);
        assertThat(readFile("grades/grades.csv")).contains("grade again when the CPU load is lower: 1.2");

        runCommand("grade --only 1.2 --output", outputDirectory, submission).assertOutput(0, "Checks run: 1.");
        assertThat(readFile("grades/grades.csv")).doesNotContain(",0,", "inconclusive");
    }

    @Test
    void deadlockIsNeitherRetriedNorRunAgain() throws IOException {
        Path jvmIds = starveFirstJvms(0);
        writeDoubler(
                "Starvation.simulate(); new java.util.concurrent.Semaphore(0).acquireUninterruptibly(); return 0;");

        runCommand("check 1.2").assertOutput(1, "Every thread is waiting");

        assertThat(getExerciseStatuses()).containsEntry("1.2", "failing");
        assertThat(FileOperations.listDirectory(jvmIds)).hasSize(1);
    }

    /** Returns a directory with an entry for each JVM that calls {@code Starvation.simulate()}. */
    private Path starveFirstJvms(int jvmCount) throws IOException {
        Path jvmIds = Files.createDirectory(root.resolve("jvm-ids"));
        writeProvidedClass("Starvation", """
                static void simulate() {
                    java.io.File jvmIds = new java.io.File("%s");
                    new java.io.File(jvmIds, Long.toString(ProcessHandle.current().pid())).mkdir();
                    if (jvmIds.list().length <= %d) {
                        workbook.testkit.RunningTest.reportTimeout(java.time.Duration.ofSeconds(30));
                    }
                }""".formatted(jvmIds.toString().replace('\\', '/'), jvmCount));
        return jvmIds;
    }
}
