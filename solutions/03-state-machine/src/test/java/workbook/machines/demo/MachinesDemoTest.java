package workbook.machines.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.spi.CommandContext;

class MachinesDemoTest {
    private static String runDemo(String text, Path tempDirectory) throws IOException, InterruptedException {
        StringWriter out = new StringWriter();
        Path input = Files.writeString(tempDirectory.resolve("input.txt"), text);
        new MachinesDemo()
                .run(
                        input,
                        new CommandContext(
                                new PrintWriter(out), tempDirectory, arguments -> fail("unexpected child process")));
        return out.toString();
    }

    @Test
    void printsTheLaunchBugARetryAndASpeculativeAttempt(@TempDir Path tempDirectory) throws Exception {
        assertThat(runDemo("one two two ".repeat(100), tempDirectory))
                .containsSubsequence(
                        "A task that was killed is launched",
                        "1. KILL",
                        "2. DOWNLOADED",
                        "job1 goes to INITED on JOB_INIT",
                        "job1.s0.t0.a0 goes to FAILED",
                        "job1.s0.t2.a1 goes to SUCCEEDED",
                        "job1.s0.t2.a0 goes to KILLED",
                        "job1 goes to SUCCEEDED",
                        "300 words, 2 distinct");
    }

    @Test
    void succeedsOnAnEmptyFile(@TempDir Path tempDirectory) throws Exception {
        assertThat(runDemo("", tempDirectory)).contains("job1 goes to SUCCEEDED", "0 words");
    }
}
