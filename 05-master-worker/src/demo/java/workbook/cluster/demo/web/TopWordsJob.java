package workbook.cluster.demo.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import workbook.calls.internal.job.JobType;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.submit.DiskJobFiles;
import workbook.kit.spi.JobRequest;
import workbook.kit.storage.Directories;

/** The visualized job. Its output is read as soon as it is committed, and is then deleted. */
record TopWordsJob(DiskJobFiles files, Path output) {
    static final int DISPLAYED_WORD_COUNT = 10;

    private static final int MAP_COUNT = 12;
    private static final int REDUCER_COUNT = 4;

    static TopWordsJob planJob(Path input, Path tempDirectory) {
        Path output = tempDirectory.resolve("top-words-" + UUID.randomUUID());
        try {
            long splitBytes = Files.size(input) / MAP_COUNT + 1;
            String job = JobType.TOP_WORDS.toString();
            return new TopWordsJob(
                    DiskJobFiles.planJob(new JobRequest(job, List.of(input), output, REDUCER_COUNT, splitBytes, UTF_8)),
                    output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Records the top words and deletes {@code output} if {@code event} reports that the job succeeded. */
    void onDriverEvent(DriverEvent event, ClusterTraceListener traceListener) {
        if (event instanceof DriverEvent.JobFinished finished
                && finished.failure().isEmpty()) {
            try {
                traceListener.recordTopWords(Files.readAllLines(output.resolve("part-r-00000")).stream()
                        .limit(DISPLAYED_WORD_COUNT)
                        .toList());
                Directories.deleteTree(output);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
