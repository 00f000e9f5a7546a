package workbook.cluster.internal.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Dataset;
import workbook.calls.internal.job.JobType;
import workbook.calls.internal.task.InputError;
import workbook.calls.internal.task.InputSplit;
import workbook.cluster.internal.lineage.JobFiles;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.kit.InvalidInputException;

/** Job files in memory: each input split and each part file is a string. Not thread-safe. */
public final class InMemoryJobFiles implements JobFiles {
    private final JobType jobType;
    private final List<byte[]> splitContents;
    private final List<InputSplit> splits;
    private final int reducerCount;
    private Optional<List<String>> output = Optional.empty();

    public InMemoryJobFiles(JobType jobType, List<String> splits, int reducerCount) {
        this.jobType = jobType;
        this.splitContents = splits.stream().map(text -> text.getBytes(UTF_8)).toList();
        this.splits = IntStream.range(0, splitContents.size())
                .mapToObj(i -> new InputSplit(
                        List.of(new InputSplit.FileSegment(i, 0, splitContents.get(i).length, false)), UTF_8.name()))
                .toList();
        this.reducerCount = reducerCount;
    }

    /** Returns the content of each part file, or empty if the output is not committed. */
    public Optional<List<String>> getOutput() {
        return output;
    }

    @Override
    public JobType getJobType() {
        return jobType;
    }

    @Override
    public Dataset getGraph() {
        return jobType.createGraph(splits.size(), reducerCount);
    }

    @Override
    public List<InputSplit> getSplits() {
        return splits;
    }

    @Override
    public InputStream openSplit(int split, long offset) throws IOException {
        InputStream bytes = new ByteArrayInputStream(splitContents.get(split));
        bytes.skipNBytes(offset);
        return bytes;
    }

    @Override
    public String getInputName(int fileIndex) {
        return "split " + fileIndex;
    }

    @Override
    public InvalidInputException toInputException(InputError error) {
        return new InvalidInputException("split " + error.fileIndex() + " is invalid: " + error.kind());
    }

    @Override
    public void commitOutput(List<AttemptId> successfulAttempts, TempFileGroup partFiles) throws IOException {
        List<String> written = new ArrayList<>();
        for (AttemptId attempt : successfulAttempts) {
            try (InputStream part = partFiles.openFile(attempt.toString())) {
                written.add(new String(part.readAllBytes(), UTF_8));
            }
        }
        output = Optional.of(List.copyOf(written));
    }
}
