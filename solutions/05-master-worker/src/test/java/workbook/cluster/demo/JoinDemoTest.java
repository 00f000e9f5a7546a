package workbook.cluster.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.spi.CommandContext;

class JoinDemoTest {
    @TempDir
    Path tempDirectory;

    @Test
    void recomputesLostPartitionsOfBothParentStages() throws IOException {
        assertThat(runDemo("to be or not to be\n".repeat(60)))
                .containsSubsequence(
                        "Stage 2 <- stage 0 and stage 1",
                        "stage 1: 6 of 6 tasks done",
                        "IS KILLED",
                        "stage 2: 4 of 4 tasks done",
                        "be 120/60",
                        "not 60/60")
                .containsPattern("stage 0: computing \\d lost partitions? again")
                .containsPattern("stage 1: computing \\d lost partitions? again");
    }

    @Test
    void acceptsEmptyInput() throws IOException {
        assertThat(runDemo("")).contains("equal an independent count");
    }

    private String runDemo(String text) throws IOException {
        Path input = Files.writeString(tempDirectory.resolve("a,b [1].txt"), text);
        StringWriter out = new StringWriter();
        new JoinDemo().run(input, new CommandContext(new PrintWriter(out), tempDirectory, _ -> {
            throw new IOException("A simulated run must not start a process");
        }));
        return out.toString();
    }
}
