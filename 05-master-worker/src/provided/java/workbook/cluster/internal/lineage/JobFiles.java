package workbook.cluster.internal.lineage;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Dataset;
import workbook.calls.internal.job.JobType;
import workbook.calls.internal.task.InputError;
import workbook.calls.internal.task.InputSplit;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.kit.InvalidInputException;

/** A job's input and output, which only the driver's machine can access. Implementations are thread-safe. */
public interface JobFiles {
    JobType getJobType();

    Dataset getGraph();

    List<InputSplit> getSplits();

    /** Opens the split with index {@code split} at {@code offset} bytes from its start. Blocks on I/O. */
    InputStream openSplit(int split, long offset) throws IOException;

    /** Returns the name that messages use for the input file with this {@link InputSplit.FileSegment#fileIndex} index. */
    String getInputName(int fileIndex);

    InvalidInputException toInputException(InputError error);

    /**
     * Atomically commits the output from the files in {@code partFiles} that are named after
     * {@code successfulAttempts}. Blocks on I/O.
     *
     * @throws workbook.calls.internal.task.InputSplitException if an input file that no task reads has changed since
     *     submission
     */
    void commitOutput(List<AttemptId> successfulAttempts, TempFileGroup partFiles) throws IOException;
}
