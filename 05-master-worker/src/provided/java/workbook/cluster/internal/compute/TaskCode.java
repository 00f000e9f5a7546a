package workbook.cluster.internal.compute;

import java.util.Optional;
import workbook.calls.api.StageOperation;
import workbook.calls.internal.task.InputSplit;

/** What a task runs. */
public sealed interface TaskCode {
    /**
     * An {@code operation} of a built-in job, whose code every worker has.
     *
     * @param split the input of a first-stage task, or empty for a later stage
     * @param partitionCount the number of tasks in the next stage
     */
    record BuiltIn(StageOperation operation, Optional<InputSplit> split, int partitionCount) implements TaskCode {}

    /** A task of an application, which runs only on a worker that allows submitted code. */
    record Submitted(RddTask task) implements TaskCode {}
}
