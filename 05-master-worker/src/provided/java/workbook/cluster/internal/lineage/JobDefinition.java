package workbook.cluster.internal.lineage;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.TaskId;
import workbook.cluster.internal.compute.RddTaskRunner;
import workbook.cluster.internal.compute.TaskFailedException;
import workbook.cluster.internal.compute.TaskOutput;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.cluster.plan.StagePlanner;

/**
 * What a driver schedules: a built-in job, or an action of an application. The scheduling, retries and transfers are
 * the same for both. Not thread-safe, except where noted.
 */
public interface JobDefinition {
    /** Plans the tasks whose output is missing, and replaces any earlier plan. The last stage computes the result. */
    List<PlannedStage> planStages(JobId job, StagePlanner planner);

    /** Once it returns {@code Ready}, the caller must run {@code task} or resolve it again: others may wait for it. */
    TaskResolution resolveTask(TaskId task);

    /** Records the files of the successful {@code attempt}, so that later tasks can read them. */
    void registerOutput(AttemptId attempt, TaskOutput output);

    /** Opens an input that has no {@link StoredBlock#producer}. Thread-safe, and blocks on I/O. */
    InputStream openDriverBlock(String file, long offset) throws IOException;

    /** Returns the exception that ends the job after {@code cause} occurred in its input, or empty if it can go on. */
    Optional<RuntimeException> toInputFailure(Throwable cause);

    /** Returns the exception for the job's user. {@code cause} is the exception that a task threw, if it is known. */
    RuntimeException toJobFailure(String reason, @Nullable Throwable cause);

    /** Deserializes a {@code block} of {@link RddTaskRunner#serializeFailure}, or returns empty if it is not valid. */
    Optional<TaskFailedException> readFailure(byte[] block);

    /** Returns a message suffix that names the input file of {@code task}, or "". */
    String describeInput(TaskId task);

    /** Commits the files in {@code partFiles} that are named after {@code attempts}. Blocks on an I/O thread. */
    void commitOutput(List<AttemptId> attempts, TempFileGroup partFiles) throws IOException;
}
