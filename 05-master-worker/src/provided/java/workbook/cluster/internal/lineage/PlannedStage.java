package workbook.cluster.internal.lineage;

import java.util.List;
import workbook.calls.api.Stage;

/**
 * A stage of an application's job, and its edges in the stage graph.
 *
 * @param rddId the id of the shuffle that the stage writes, or of the action's result; the same in every job
 * @param parentRddIds the shuffles that the stage reads, including those that an earlier job wrote
 * @param partitions the partition that each task computes, by task index; the others already exist or are not needed
 * @param partitionCount the number of partitions of the stage's last dataset
 */
public record PlannedStage(
        Stage stage, int rddId, List<Integer> parentRddIds, List<Integer> partitions, int partitionCount) {}
