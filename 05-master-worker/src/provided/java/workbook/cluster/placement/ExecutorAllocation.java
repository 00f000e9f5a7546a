package workbook.cluster.placement;

import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;

/** The worker and the resources of one new executor. */
public record ExecutorAllocation(WorkerId worker, Resources resources) {}
