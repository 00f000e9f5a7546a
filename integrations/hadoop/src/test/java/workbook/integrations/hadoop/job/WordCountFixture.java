package workbook.integrations.hadoop.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.Job;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.JobRequest;
import workbook.kit.spi.JobRunner;

/** Runs Hadoop and workbook jobs on one input directory. An output maps file names to contents. Not thread-safe. */
final class WordCountFixture {
    private final Path directory;
    private final Path inputDirectory;

    WordCountFixture(Path directory) throws IOException {
        this.directory = directory;
        this.inputDirectory = Files.createDirectory(directory.resolve("input"));
    }

    /** Returns the path of the input file {@code name}, after creating its parent directories. */
    Path resolveInputFile(String name) throws IOException {
        Path file = inputDirectory.resolve(name);
        Files.createDirectories(file.getParent());
        return file;
    }

    /** Returns the output directory for {@code runner}, which is {@code hadoop} or a workbook runner's name. */
    Path getOutputDirectory(String runner) {
        return directory.resolve(runner);
    }

    Job createHadoopJob() throws IOException {
        return HadoopWordCount.createJob(
                inputDirectory, getOutputDirectory("hadoop"), directory.resolve("hadoop-temp"));
    }

    Map<String, String> runHadoopJob(Job job) throws Exception {
        assertThat(job.waitForCompletion(false)).as("Hadoop's job succeeds").isTrue();
        return readOutputFiles(getOutputDirectory("hadoop"));
    }

    Map<String, String> runWorkbookJob(JobRunner runner, int reducers, long splitBytes) throws Exception {
        Path tempDirectory = Files.createTempDirectory(directory, "temp");
        runner.run(
                new JobRequest(
                        "word-count",
                        List.of(inputDirectory),
                        getOutputDirectory(runner.getName()),
                        reducers,
                        splitBytes,
                        UTF_8),
                new CommandContext(new PrintWriter(Writer.nullWriter()), tempDirectory, arguments -> {
                    throw new IOException("unexpected attempt to start a process");
                }));
        return readOutputFiles(getOutputDirectory(runner.getName()));
    }

    /** Reads the files in {@code output}, except the checksum files of Hadoop's local file system. */
    private static Map<String, String> readOutputFiles(Path output) throws IOException {
        Map<String, String> contentsByName = new TreeMap<>();
        try (Stream<Path> files = Files.list(output)) {
            for (Path file : files.filter(candidate -> !candidate.toString().endsWith(".crc"))
                    .toList()) {
                contentsByName.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        return contentsByName;
    }
}
