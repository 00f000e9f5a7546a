package workbook.cluster.plan;

import java.util.List;
import workbook.calls.api.Dataset;
import workbook.kit.Todo;

/**
 * Exercise 5.6: splits a job's dataset graph into stages at its shuffle dependencies. The job state machine from 3.6
 * runs the resulting stages in order.
 *
 * <pre>
 * read --- map ===== reduce --- write          --- narrow     ===== shuffle
 * [ stage 0  ]       [ stage 1      ]
 * </pre>
 *
 * A dataset may have several parents and several children. Any order that satisfies rules 11 and 12 is valid, but it
 * must be deterministic. Compare datasets with {@code equals}: two instances may be the same dataset, and distinct
 * datasets may have the same step name. Stateless and thread-safe.
 */
public final class DagScheduler implements StagePlanner {
    /**
     * Returns {@code last} and all its ancestors that are reachable through narrow dependencies only. One task computes
     * all of them. Each dataset appears once, after its narrow parents.
     */
    public List<Dataset> getPipelinedDatasets(Dataset last) {
        // TODO 5.6, step 1: Traverse from last to its parents, and stop at a shuffle. Add a dataset after its parents.
        // About 11 lines.
        throw new Todo("5.6", "collect the datasets of one stage");
    }

    /**
     * Returns the stage whose output is {@code last}. Its inputs are the distinct parents of the shuffle dependencies
     * of its datasets. The ancestors of an input belong to other stages.
     */
    public StagePlan createStage(Dataset last) {
        // TODO 5.6, step 2: Any dataset of the stage may have a shuffle dependency, not only the first. About 8 lines.
        throw new Todo("5.6", "find the shuffle inputs of a stage");
    }

    /**
     * Returns one stage for {@code result} and one for each input of a stage. Each stage appears once, after the stages
     * that produce its inputs.
     */
    @Override
    public List<StagePlan> planStages(Dataset result) {
        // TODO 5.6, step 3: Before you add a stage, add the stages that produce its inputs, unless they are already
        // planned. About 12 lines.
        throw new Todo("5.6", "list the stages, parents first");
    }
}
