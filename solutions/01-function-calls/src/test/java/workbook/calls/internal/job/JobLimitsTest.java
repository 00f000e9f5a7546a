package workbook.calls.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.JobRequest;

/** Tests each plan limit of docs/jobs.md at its value and at one more. */
class JobLimitsTest {
    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @CsvSource({"1, 100000", "1000, 1000"})
    void acceptsMaxSplitsAndRejectsOneMore(int reducers, int splits) throws IOException {
        assertThat(createPlan(List.of(writeInputFile(splits)), reducers, 1).getSplits())
                .hasSize(splits);
        assertThatThrownBy(() -> createPlan(List.of(writeInputFile(splits + 1)), reducers, 1))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("splits, the limit with --reducers " + reducers);
    }

    @Test
    void packsAtMostOneThousandFilesPerSplit() throws IOException {
        assertThat(createPlan(nCopies(1_000, writeInputFile(1)), 1, 1 << 20).getSplits())
                .hasSize(1);
        assertThat(createPlan(nCopies(1_001, writeInputFile(1)), 1, 1 << 20).getSplits())
                .hasSize(2);
    }

    private Path writeInputFile(int count) throws IOException {
        return Files.writeString(tempDirectory.resolve("in.txt"), "a ".repeat(count));
    }

    private JobPlan createPlan(List<Path> inputs, int reducers, long splitBytes) throws IOException {
        return JobPlan.of(
                new JobRequest("word-count", inputs, tempDirectory.resolve("out"), reducers, splitBytes, UTF_8));
    }
}
