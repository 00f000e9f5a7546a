package workbook.calls.internal.job;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Committer;
import workbook.calls.api.JobId;
import workbook.calls.api.MapReduce;
import workbook.calls.api.Stage;
import workbook.calls.api.StageOperation;
import workbook.calls.api.TaskId;
import workbook.calls.internal.task.InputSplitException;
import workbook.calls.internal.task.PartitionIndex;
import workbook.calls.internal.task.SortedRunSource;
import workbook.calls.internal.task.TaskBody;
import workbook.kit.spi.JobRequest;

/**
 * Runs and commits the attempts of a job whose data is all on this machine. A runner schedules the attempts and chooses
 * which to commit. {@link #close} aborts a job that was not committed. Thread-safe.
 */
public final class LocalJob implements Committer, Closeable {
    private static final JobId JOB_ID = new JobId(1);
    private static final long HEAP_BYTES_PER_ATTEMPT = 100L << 20;

    private final JobPlan plan;
    private final List<Stage> stages;
    private final TaskBody taskBody;
    private final AttemptOutputDirectory shuffleDirectory;
    private final FileOutputCommitter output;
    private final Map<AttemptId, PartitionIndex> finished = new ConcurrentHashMap<>();
    private final Map<TaskId, AttemptId> committed = new ConcurrentHashMap<>();

    private LocalJob(JobPlan plan, Path tempDirectory, MapReduce functions) throws IOException {
        this.plan = plan;
        this.stages = plan.getStages(JOB_ID);
        this.taskBody = new TaskBody(functions);
        this.shuffleDirectory = AttemptOutputDirectory.createIn(tempDirectory, "shuffle-");
        try {
            this.output = FileOutputCommitter.open(
                    plan.getOutputDirectory(), stages.getLast().taskCount());
        } catch (IOException | RuntimeException e) {
            shuffleDirectory.close();
            throw e;
        }
    }

    /** Validates and plans {@code request}, or throws {@link workbook.kit.InvalidInputException}. */
    public static LocalJob planJob(JobRequest request, Path tempDirectory, MapReduce functions) throws IOException {
        return new LocalJob(JobPlan.of(request), tempDirectory, functions);
    }

    /** Returns the number of attempts to run concurrently: one per core, or fewer if the heap is too small. */
    public static int getDefaultSlotCount() {
        Runtime runtime = Runtime.getRuntime();
        return Math.clamp(runtime.maxMemory() / HEAP_BYTES_PER_ATTEMPT, 1, runtime.availableProcessors());
    }

    public JobId getId() {
        return JOB_ID;
    }

    public List<Stage> getStages() {
        return stages;
    }

    /**
     * Runs {@code attempt} on the calling thread. Every task of the previous stage must have been committed.
     *
     * @throws workbook.kit.InvalidInputException if the input is invalid, so that a retry would fail too
     * @throws IOException if this attempt failed, and a retry might succeed
     */
    public void runAttempt(AttemptId attempt) throws IOException, InterruptedException {
        try (OutputStream out =
                isInLastStage(attempt) ? output.createPartFile(attempt) : shuffleDirectory.createAttemptFile(attempt)) {
            finished.put(attempt, runTask(attempt.task(), out));
        } catch (InputSplitException e) {
            throw plan.toInputException(e.getError());
        } catch (IOException e) {
            finished.remove(attempt);
            if (Thread.interrupted()) {
                throw new InterruptedException(attempt + " was interrupted");
            }
            throw e;
        }
    }

    private PartitionIndex runTask(TaskId task, OutputStream out) throws IOException {
        int stage = task.stage().index();
        StageOperation operation = stages.get(stage).operation();
        if (operation.equals(StageOperation.MAP)) {
            if (task.index() == plan.getSplits().size() - 1) {
                plan.requireEmptyFilesUnchanged();
            }
            try (InputStream in = plan.openSplit(task.index(), 0)) {
                return taskBody.runMap(
                        plan.getSplits().get(task.index()),
                        in,
                        stages.get(stage + 1).taskCount(),
                        out);
            }
        }
        List<SortedRunSource> runs = stages.get(stage - 1).getTaskIds().stream()
                .map(parent -> getRunSource(parent, task))
                .toList();
        return taskBody.runMerge(operation, runs, out);
    }

    private SortedRunSource getRunSource(TaskId parent, TaskId reader) {
        AttemptId committedAttempt = committed.get(parent);
        PartitionIndex index = committedAttempt == null ? null : finished.get(committedAttempt);
        if (committedAttempt == null || index == null) {
            throw new IllegalStateException(reader + " started before " + parent + " was committed");
        }
        long offset = index.getOffset(reader.index());
        return () -> Channels.newInputStream(Files.newByteChannel(shuffleDirectory.getAttemptFile(committedAttempt))
                .position(offset));
    }

    @Override
    public void commitAttempt(AttemptId attempt) throws IOException {
        if (!finished.containsKey(attempt)) {
            throw new IllegalStateException(attempt + " was committed, but it did not succeed or was aborted");
        }
        if (isInLastStage(attempt)) {
            output.commitAttempt(attempt);
        }
        committed.put(attempt.task(), attempt);
    }

    @Override
    public void abortAttempt(AttemptId attempt) throws IOException {
        finished.remove(attempt);
        shuffleDirectory.deleteAttemptFile(attempt);
        output.abortAttempt(attempt);
    }

    @Override
    public void commitJob() throws IOException {
        shuffleDirectory.close();
        output.commitJob();
    }

    @Override
    public void abortJob() throws IOException {
        try (shuffleDirectory) {
            output.abortJob();
        }
    }

    @Override
    public void close() throws IOException {
        abortJob();
    }

    private boolean isInLastStage(AttemptId attempt) {
        return attempt.task().stage().index() == stages.size() - 1;
    }
}
