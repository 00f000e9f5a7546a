package workbook.cluster.internal.lineage;

import java.util.List;
import workbook.cluster.internal.compute.TaskCode;

/** Whether a task can start, given the blocks that exist now. */
public sealed interface TaskResolution {
    /** Every input exists. {@code inputs} have distinct file names. */
    record Ready(TaskCode code, List<StoredBlock> inputs) implements TaskResolution {}

    /** An input is missing, and a task of this job will compute it. */
    record Waiting() implements TaskResolution {}

    /** Another task of the same stage is computing a cached partition that this task reads. */
    record AwaitingCache() implements TaskResolution {}

    /** An input is missing that no task of this job computes, so the job must be planned again. */
    record PlanOutdated() implements TaskResolution {}
}
