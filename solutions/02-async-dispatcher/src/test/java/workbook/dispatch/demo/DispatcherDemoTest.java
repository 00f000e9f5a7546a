package workbook.dispatch.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import workbook.dispatch.CapturingConsole;

class DispatcherDemoTest {
    @Test
    @Timeout(120)
    void printsWordCountsThreadCountsAndEventCounts(@TempDir Path directory) throws Exception {
        Path input = Files.writeString(directory.resolve("words.txt"), "to be or not to be");
        CapturingConsole terminal = new CapturingConsole();

        new DispatcherDemo().run(input, terminal.createInvocation(directory));

        assertThat(terminal.getOutput())
                .contains("6 words, 4 distinct", "handled 32 events")
                .containsPattern("blocking +\\d+ ms +\\d+ ms +1 +1\\R")
                .containsPattern("thread per task +\\d+ ms +\\d+ ms +8 +500\\R")
                .containsPattern("event-driven +\\d+ ms +\\d+ ms +8 +8\\R");
        assertThat(terminal.getOutput().lines()).allMatch(line -> line.length() <= 80);
    }
}
