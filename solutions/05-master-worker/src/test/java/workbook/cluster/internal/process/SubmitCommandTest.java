package workbook.cluster.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.FilenameFilter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.cluster.internal.submit.DiskJobFiles;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.net.Address;
import workbook.kit.spi.ClusterRoles;
import workbook.kit.spi.ClusterRoles.Endpoint;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.JobRequest;
import workbook.kit.storage.Directories;
import workbook.testkit.Await;

/** Tests the {@code submit} command and {@code run --on cluster} over TCP on loopback. */
@Timeout(120)
class SubmitCommandTest {
    private static final Endpoint ENDPOINT = createEndpoint("secret");
    private static final Duration LONG_TIMEOUT = Duration.ofHours(1);

    private final ClusterRoles roles = new StandaloneCluster();
    private final Deque<RunningCommand> runningCommands = new ArrayDeque<>();
    private final StringWriter out = new StringWriter();

    @TempDir
    Path tempDirectory;

    @TempDir
    Path userDirectory;

    private Path input;
    private Path output;

    @BeforeEach
    void writeInput() throws IOException {
        input = Files.writeString(userDirectory.resolve("wörds 字.txt"), "\uFEFFto be or\r\nnot to be");
        output = userDirectory.resolve("new/out");
    }

    @AfterEach
    void stopCommands() {
        runningCommands.forEach(RunningCommand::close);
    }

    @Test
    void countsAMultiChunkFileOnTwoWorkersAndDeletesTempFiles() throws Exception {
        Files.writeString(
                input,
                IntStream.range(0, 300_000).mapToObj(n -> "wörd" + n % 70_001).collect(Collectors.joining(" ")));
        Address master = startMaster();
        startWorker(master);
        startWorker(master);

        roles.submitJob(List.of(master), createRequest("word-count", 3 << 19), ENDPOINT, createInvocation());

        assertThat(ReferenceWordCount.readOutputCounts(output)).isEqualTo(ReferenceWordCount.countWords(input));
        assertThat(output.resolve("_SUCCESS")).exists();
        assertThat(out.toString()).containsSubsequence("Submitted to " + master, "Stage 0: ", "Stage 1: 2 of 2");
        FilenameFilter isOutput = (directory, name) -> !name.startsWith(".");
        try (Stream<Path> directories = Files.list(tempDirectory.resolve("work"))) {
            directories
                    .map(Path::toFile)
                    .forEach(workerDirectory -> Await.waitUntil(
                            "the worker's directory is empty", () -> workerDirectory.list(isOutput).length == 0));
        }
    }

    @Test
    void runsThreeStagesOnAnEmbeddedCluster() throws Exception {
        new ClusterJobRunner().run(createRequest("top-words", 4), createInvocation());

        assertThat(output.resolve("part-r-00000")).hasContent("be\t2\nto\t2\nnot\t1\nor\t1\n");
    }

    @Test
    void reportsTheFileWithUndecodableBytes() throws IOException {
        Files.write(input, new byte[] {'a', ' ', (byte) 0xFF});

        assertThatThrownBy(() -> new ClusterJobRunner().run(createRequest("word-count", 1), createInvocation()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(input.toString(), "--encoding");
        assertNoOutput();
    }

    @Test
    void rejectsTooManySplitsBeforeStarting() throws IOException {
        Files.writeString(input, "a ".repeat(10_000));
        assertThat(DiskJobFiles.planJob(createRequest("word-count", 1)).getSplits())
                .hasSize(10_000);
        Files.writeString(input, "a ".repeat(10_001));

        assertThatThrownBy(() -> new ClusterJobRunner().run(createRequest("word-count", 1), createInvocation()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("--split-size");
        assertNoOutput();
    }

    @ParameterizedTest
    @CsvSource({"hello world, goodbye world", "hello world, hello earth", "hello world, ''", "'', hello world"})
    void inputModifiedWhileTheJobWaitsIsRejected(String submittedText, String newText) throws IOException {
        Files.setLastModifiedTime(Files.writeString(input, submittedText), FileTime.fromMillis(1_700_000_000_000L));
        Address master = startMaster();
        RunningCommand submit = startCommand(
                invocation -> roles.submitJob(List.of(master), createRequest("word-count", 99), ENDPOINT, invocation));
        submit.awaitOutput("Submitted");

        Files.writeString(input, newText);
        startWorker(master);

        assertThat(submit.awaitFailure())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(input.toString(), "was modified");
        assertNoOutput();
    }

    @Test
    void reportsAnUnreachableMaster() {
        Address master = startMaster();
        runningCommands.remove().interrupt();

        assertThatThrownBy(() ->
                        roles.submitJob(List.of(master), createRequest("word-count", 99), ENDPOINT, createInvocation()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("there is no master at " + master);
        assertThat(out.toString()).isEmpty();
        assertNoOutput();
    }

    @Test
    void reportsAWrongToken() {
        Address master = startMaster();

        assertThatThrownBy(() -> roles.submitJob(
                        List.of(master), createRequest("word-count", 99), createEndpoint("guess"), createInvocation()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("--token");
        assertNoOutput();
    }

    @Test
    void waitsForAWorkerAndLeavesNoOutputOnInterrupt() {
        Address master = startMaster();
        RunningCommand masterCommand = runningCommands.element();
        RunningCommand submit = startCommand(
                invocation -> roles.submitJob(List.of(master), createRequest("word-count", 99), ENDPOINT, invocation));
        submit.awaitOutput("Waiting for a worker");

        submit.interrupt();

        assertThat(submit.awaitFailure()).isInstanceOf(InterruptedException.class);
        masterCommand.awaitOutput("is KILLED");
        assertNoOutput();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A directory with a locked file cannot be deleted")
    void aWorkerRecreatesItsDeletedWorkDirectory() throws Exception {
        Address master = startMaster();
        startWorker(master);
        Directories.deleteTree(tempDirectory.resolve("work"));

        roles.submitJob(List.of(master), createRequest("word-count", 99), ENDPOINT, createInvocation());

        assertThat(ReferenceWordCount.readOutputCounts(output)).isEqualTo(ReferenceWordCount.countWords(input));
        assertThat(out.toString()).doesNotContain("failed");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A directory with a locked file cannot be deleted")
    void aDriverRecreatesItsDeletedTemporaryDirectory() throws IOException {
        Address master = startMaster();
        RunningCommand submit = startCommand(
                invocation -> roles.submitJob(List.of(master), createRequest("word-count", 99), ENDPOINT, invocation));
        submit.awaitOutput("Submitted");
        Directories.deleteTree(tempDirectory);

        startWorker(master);

        submit.awaitOutput("The output is in");
        assertThat(ReferenceWordCount.readOutputCounts(output)).isEqualTo(ReferenceWordCount.countWords(input));
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A directory with a locked file cannot be deleted")
    void aFailedTaskNamesItsWorkerCauseAndPathAndTheWorkerLogsTheStackTrace() throws IOException {
        Address master = startMaster();
        startWorker(master);
        RunningCommand worker = runningCommands.element();
        String workerAddress = worker.awaitOutput("listening on (\\S+)");
        Path workDirectory = tempDirectory.resolve("work");
        Directories.deleteTree(workDirectory);
        Files.writeString(workDirectory, "a file where the directory was");

        assertThatThrownBy(() ->
                        roles.submitJob(List.of(master), createRequest("word-count", 99), ENDPOINT, createInvocation()))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContainingAll(
                        "job1.s0.t0 failed: worker " + workerAddress, workDirectory.toString(), input.toString());

        assertThat(out.toString())
                .containsSubsequence("job1.s0.t0.a0 failed on " + workerAddress + ": File", workDirectory.toString());
        worker.awaitOutput("job1.s0.t0.a0 failed: java.nio.file.File[^\\n]*\\R    at ");
        Files.delete(workDirectory);
    }

    private void assertNoOutput() {
        assertThat(userDirectory.toFile().list())
                .containsExactly(input.getFileName().toString());
    }

    private JobRequest createRequest(String job, long splitBytes) {
        return new JobRequest(job, List.of(input), output, 2, splitBytes, UTF_8);
    }

    private CommandContext createInvocation() {
        return new CommandContext(new PrintWriter(out), tempDirectory.resolve("driver"), arguments -> {
            throw new IOException("A job must not start a process");
        });
    }

    private Address startMaster() {
        ClusterRoles.MasterOptions options =
                new ClusterRoles.MasterOptions(0, 0, Optional.empty(), LONG_TIMEOUT, LONG_TIMEOUT);
        return Address.parse(startCommand(invocation -> roles.runMaster(options, ENDPOINT, invocation))
                .awaitOutput("listening on (\\S+)\\R"));
    }

    private void startWorker(Address master) {
        ClusterRoles.WorkerOptions options = new ClusterRoles.WorkerOptions(
                List.of(master), 1, 1 << 30, Duration.ofSeconds(1), Optional.of(tempDirectory.resolve("work")), false);
        startCommand(invocation -> roles.runWorker(options, ENDPOINT, invocation))
                .awaitOutput("Joined the master");
    }

    private RunningCommand startCommand(RunningCommand.Command command) {
        runningCommands.push(new RunningCommand(tempDirectory, command));
        return runningCommands.element();
    }

    private static Endpoint createEndpoint(String token) {
        return new Endpoint("127.0.0.1", Optional.empty(), Optional.of(token));
    }
}
