package workbook.cluster.plan;

import java.util.List;
import workbook.calls.api.Dataset;
import workbook.calls.api.Stage;
import workbook.calls.api.StageId;
import workbook.calls.api.StageOperation;

/**
 * The datasets that one stage computes. Each task computes one partition of all of them, with no shuffle between them.
 *
 * @param datasets in computation order; the last is the stage's output
 * @param inputs the outputs of other stages that this stage reads through a shuffle
 */
public record StagePlan(List<Dataset> datasets, List<Dataset> inputs) {
    public StagePlan {
        datasets = List.copyOf(datasets);
        inputs = List.copyOf(inputs);
    }

    public Dataset getOutput() {
        return datasets.getLast();
    }

    public int getTaskCount() {
        return getOutput().partitionCount();
    }

    /** Returns the stage that the job state machine runs for this plan. */
    public Stage toStage(StageId id) {
        return new Stage(
                id, new StageOperation(datasets.stream().map(Dataset::step).toList()), getTaskCount());
    }
}
