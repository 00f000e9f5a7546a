package workbook.calls.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Dataset;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.StageOperation;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.JobRequest;

class JobPlanTest {
    private final Path tempDirectory;
    private final Path input;
    private final Path output;

    JobPlanTest(@TempDir Path tempDirectory) throws IOException {
        this.tempDirectory = tempDirectory;
        this.input = Files.writeString(tempDirectory.resolve("in.txt"), "a ".repeat(1_001));
        this.output = tempDirectory.resolve("out");
    }

    @Test
    void listsKnownJobsForAnUnknownJobName() {
        assertRejected(() -> createPlan("wordcount", input, 1, 100), "'wordcount'", "word-count and top-words");
    }

    @Test
    void rejectsAMissingInput() {
        assertRejected(
                () -> createPlan("word-count", tempDirectory.resolve("nothing.txt"), 1, 100),
                "nothing.txt does not exist");
        assertRejected(
                () -> JobPlan.of(new JobRequest("word-count", List.of(), output, 1, 1, UTF_8)), "at least one input");
    }

    @Test
    void rejectsAnExistingEmptyOutputDirectory() throws IOException {
        Files.createDirectory(output);

        assertRejected(() -> createPlan("word-count", input, 1, 100), "out already exists");
    }

    @Test
    void enforcesOptionLimits() throws IOException {
        assertRejected(() -> createPlan("word-count", input, 0, 100), "--reducers must be from 1 to 1000");
        assertRejected(() -> createPlan("word-count", input, 1_001, 100), "--reducers must be from 1 to 1000");
        assertRejected(() -> createPlan("word-count", input, 1, 0), "--split-size");
        assertRejected(() -> createPlan("word-count", input, 1_000, 1), "more than 1,000 splits", "--split-size");
        assertThat(createPlan("word-count", input, 999, 1).getSplits()).hasSize(1_001);
        assertThat(createPlan("word-count", input, 1, Long.MAX_VALUE).getSplits())
                .hasSize(1);
    }

    @Test
    void listsNonHiddenFilesOfADirectoryRecursively() throws IOException {
        Path inputDirectory = tempDirectory.resolve("books");
        for (String name : List.of("b", "a", "sub/c", ".DS_Store", ".git/d", "_e", "_temporary/0/f", "sub/_logs/g")) {
            Files.createDirectories(inputDirectory.resolve(name).resolve("..").normalize());
            Files.writeString(inputDirectory.resolve(name), name + " ");
        }

        try (InputStream in = createPlan("word-count", inputDirectory, 1, 100).openSplit(0, 0)) {
            assertThat(in).hasContent("a b sub/c ");
        }
    }

    @Test
    void rejectsDirectoryWithNoInputFile() throws IOException {
        Path directory = Files.createDirectory(tempDirectory.resolve("empty"));
        assertRejected(() -> createPlan("word-count", directory, 1, 100), "empty is a directory with no input file");

        Files.writeString(directory.resolve("_SUCCESS"), "");
        assertRejected(() -> createPlan("word-count", directory, 1, 100), "no input file", "start with _");
    }

    @Test
    void rejectsHiddenInputButAcceptsDotSegmentsAndHiddenParents() throws IOException {
        Path hidden = Files.createDirectory(tempDirectory.resolve("_logs"));
        Path file = Files.writeString(hidden.resolve("a.txt"), "a");
        Path dotFile = Files.writeString(tempDirectory.resolve(".notes"), "a");

        assertRejected(() -> createPlan("word-count", hidden, 1, 100), "_logs has a name that starts with _");
        assertRejected(
                () -> createPlan("word-count", dotFile, 1, 100), ".notes has a name that starts with _ or a dot");
        for (Path accepted : List.of(file, tempDirectory.resolve("."), hidden.resolve(".."))) {
            assertThat(createPlan("word-count", accepted, 1, 10_000).getSplits())
                    .hasSize(1);
        }
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Creating a symbolic link requires a privilege on Windows")
    void rejectsDanglingAndCyclicLinks() throws IOException {
        Path link = Files.createSymbolicLink(tempDirectory.resolve("link"), tempDirectory.resolve("missing"));
        assertRejected(() -> createPlan("word-count", tempDirectory, 1, 100), "link is a broken symbolic link");

        Files.delete(link);
        Files.createSymbolicLink(link, tempDirectory);
        assertRejected(
                () -> createPlan("word-count", tempDirectory, 1, 100),
                "link is a symbolic link to a directory that contains it");
    }

    @Test
    void createsAGraphThatMatchesTheStages() {
        JobId id = new JobId(7);
        for (JobType job : JobType.values()) {
            List<Stage> stages = job.createStages(id, 5, 3);
            Dataset step = job.createGraph(5, 3);
            for (int index = stages.size() - 1; index >= 0; index--) {
                // Every stage of these jobs has two steps.
                Dataset.Dependency narrow = step.dependencies().get(0);
                StageOperation operation =
                        new StageOperation(List.of(narrow.parent().step(), step.step()));
                assertThat(narrow.shuffle()).isFalse();
                assertThat(stages.get(index))
                        .isEqualTo(new Stage(id.getStageId(index), operation, step.partitionCount()));
                List<Dataset.Dependency> before = narrow.parent().dependencies();
                assertThat(before).hasSize(index == 0 ? 0 : 1).allMatch(Dataset.Dependency::shuffle);
                step = index == 0 ? step : before.get(0).parent();
            }
        }
    }

    @Test
    void sortsIdsNumerically() {
        JobId job = new JobId(2);
        Stream<AttemptId> shuffled = Stream.of(
                new JobId(10).getStageId(0).getTaskId(0).getAttemptId(0),
                job.getStageId(1).getTaskId(0).getAttemptId(0),
                job.getStageId(0).getTaskId(10).getAttemptId(0),
                job.getStageId(0).getTaskId(9).getAttemptId(0).getNextAttemptId(),
                job.getStageId(0).getTaskId(9).getAttemptId(0));

        assertThat(shuffled.sorted().map(AttemptId::toString))
                .containsExactly("job2.s0.t9.a0", "job2.s0.t9.a1", "job2.s0.t10.a0", "job2.s1.t0.a0", "job10.s0.t0.a0");
    }

    private JobPlan createPlan(String job, Path inputPath, int reducers, long splitBytes) throws IOException {
        return JobPlan.of(new JobRequest(job, List.of(inputPath), output, reducers, splitBytes, UTF_8));
    }

    private static void assertRejected(ThrowingCallable planning, String... expectedFragments) {
        assertThatThrownBy(planning)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(expectedFragments);
    }
}
