package workbook.integrations.benchmarks.processes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import workbook.integrations.benchmarks.harness.BenchmarkContext;
import workbook.integrations.benchmarks.harness.BenchmarkRun;

/** Counts the words of a {@link SampleText}. The score is the command's elapsed time in seconds. */
record WordCountRun(WordCountImplementation implementation, long inputBytes) implements BenchmarkRun {
    @Override
    public Map<String, Double> measureOnce(BenchmarkContext context) throws IOException, InterruptedException {
        SampleText text = SampleText.getOrCreate(context.getTempDirectory(), inputBytes);
        Path directory = Files.createTempDirectory(context.getTempDirectory(), "job");
        Path output = directory.resolve("output");
        Path log = directory.resolve("log");
        ProcessBuilder command =
                implementation.prepareCommand(context, text.getTextFile().toString(), output.toString());

        double seconds = context.measureSeconds(command, log);
        text.verifyOutput(output);
        return Map.of(SCORE, seconds);
    }
}
