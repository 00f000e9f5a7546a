package workbook.cluster.internal.submit;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Dataset;
import workbook.calls.internal.job.FileOutputCommitter;
import workbook.calls.internal.job.JobPlan;
import workbook.calls.internal.job.JobType;
import workbook.calls.internal.task.InputError;
import workbook.calls.internal.task.InputSplit;
import workbook.cluster.internal.driver.DriverSettings;
import workbook.cluster.internal.lineage.JobFiles;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.JobRequest;

/** Job files on the user's file system. Thread-safe. */
public final class DiskJobFiles implements JobFiles {
    private final JobPlan plan;

    private DiskJobFiles(JobPlan plan) {
        this.plan = plan;
    }

    /**
     * Validates and plans {@code request}.
     *
     * @throws InvalidInputException if the request is invalid or has more than {@link DriverSettings#MAX_SPLITS} splits
     */
    public static DiskJobFiles planJob(JobRequest request) throws IOException {
        JobPlan plan = JobPlan.of(request);
        if (plan.getSplits().size() > DriverSettings.MAX_SPLITS) {
            throw new InvalidInputException(String.format(
                    Locale.ROOT,
                    "the input has more than %,d splits, the limit on a cluster. Use a larger --split-size",
                    DriverSettings.MAX_SPLITS));
        }
        DiskJobFiles job = new DiskJobFiles(plan);
        // Only check that the output can be created. Keeping it open would leave temporary files if the driver is
        // killed.
        job.openOutput().close();
        return job;
    }

    @Override
    public JobType getJobType() {
        return plan.getJobType();
    }

    @Override
    public Dataset getGraph() {
        return plan.getGraph();
    }

    @Override
    public List<InputSplit> getSplits() {
        return plan.getSplits();
    }

    @Override
    public InputStream openSplit(int split, long offset) {
        return plan.openSplit(split, offset);
    }

    @Override
    public String getInputName(int fileIndex) {
        return plan.getInputPath(fileIndex).toString();
    }

    @Override
    public InvalidInputException toInputException(InputError error) {
        return plan.toInputException(error);
    }

    @Override
    public void commitOutput(List<AttemptId> successfulAttempts, TempFileGroup partFiles) throws IOException {
        plan.requireEmptyFilesUnchanged();
        try (FileOutputCommitter output = openOutput()) {
            for (AttemptId attempt : successfulAttempts) {
                try (InputStream in = partFiles.openFile(attempt.toString());
                        OutputStream out = output.createPartFile(attempt)) {
                    in.transferTo(out);
                }
                output.commitAttempt(attempt);
            }
            output.commitJob();
        }
    }

    private FileOutputCommitter openOutput() throws IOException {
        return FileOutputCommitter.open(
                plan.getOutputDirectory(), plan.getGraph().partitionCount());
    }
}
