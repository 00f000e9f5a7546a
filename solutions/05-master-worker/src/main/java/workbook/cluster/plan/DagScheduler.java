package workbook.cluster.plan;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import workbook.calls.api.Dataset;
import workbook.calls.api.Dataset.Dependency;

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
        // @todo pipelined 1 collect the datasets of one stage
        // @say Traverse from last to its parents, and stop at a shuffle. Add a dataset after its parents.
        Set<Dataset> found = new LinkedHashSet<>();
        visitNarrowAncestors(last, found);
        return List.copyOf(found);
        // @end
    }

    // @drop collect 1
    private static void visitNarrowAncestors(Dataset dataset, Set<Dataset> found) {
        for (Dependency dependency : dataset.dependencies()) {
            // @part follow
            if (!dependency.shuffle() && !found.contains(dependency.parent())) {
                visitNarrowAncestors(dependency.parent(), found);
            }
            // @end
        }
        found.add(dataset);
    }
    // @end

    /**
     * Returns the stage whose output is {@code last}. Its inputs are the distinct parents of the shuffle dependencies
     * of its datasets. The ancestors of an input belong to other stages.
     */
    public StagePlan createStage(Dataset last) {
        // @todo stage 2 find the shuffle inputs of a stage
        // @say Any dataset of the stage may have a shuffle dependency, not only the first.
        List<Dataset> datasets = getPipelinedDatasets(last);
        List<Dataset> inputs = datasets.stream()
                .flatMap(dataset -> dataset.dependencies().stream())
                .filter(Dependency::shuffle)
                .map(Dependency::parent)
                .distinct()
                .toList();
        return new StagePlan(datasets, inputs);
        // @end
    }

    /**
     * Returns one stage for {@code result} and one for each input of a stage. Each stage appears once, after the stages
     * that produce its inputs.
     */
    @Override
    public List<StagePlan> planStages(Dataset result) {
        // @todo stages 3 list the stages, parents first
        // @say Before you add a stage, add the stages that produce its inputs, unless they are already planned.
        Map<Dataset, StagePlan> planned = new LinkedHashMap<>();
        planStage(result, planned);
        return List.copyOf(planned.values());
        // @end
    }

    // @drop plan 3
    private void planStage(Dataset output, Map<Dataset, StagePlan> planned) {
        // @part parents-first
        StagePlan stage = createStage(output);
        for (Dataset input : stage.inputs()) {
            if (!planned.containsKey(input)) {
                planStage(input, planned);
            }
        }
        planned.put(output, stage);
        // @end
    }
    // @end
}
