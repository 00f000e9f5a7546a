package workbook.integrations.benchmarks.processes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.kit.RunFailedException;

class SampleTextTest {
    @Test
    void verifyOutputAcceptsOnlyExpectedCounts(@TempDir Path tempDirectory, @TempDir Path output) throws IOException {
        SampleText text = SampleText.getOrCreate(tempDirectory, 20_000);
        List<String> lines = ReferenceWordCount.countWords(text.getTextFile()).entrySet().stream()
                .map(count -> count.getKey() + "\t" + count.getValue())
                .toList();
        assertThat(Files.size(text.getTextFile())).isBetween(20_000L, 21_000L);

        Files.write(output.resolve("part-00000"), lines);
        text.verifyOutput(output);

        Files.write(output.resolve("part-00000"), lines.subList(1, lines.size()));
        assertThatThrownBy(() -> text.verifyOutput(output)).isInstanceOf(RunFailedException.class);
    }
}
