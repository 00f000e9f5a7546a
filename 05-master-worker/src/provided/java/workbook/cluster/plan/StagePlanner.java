package workbook.cluster.plan;

import java.util.List;
import workbook.calls.api.Dataset;

/** Splits a job into stages. */
public interface StagePlanner {
    /** Returns the stages that compute {@code result}, in topological order. */
    List<StagePlan> planStages(Dataset result);
}
