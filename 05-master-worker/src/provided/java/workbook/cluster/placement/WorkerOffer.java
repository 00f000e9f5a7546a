package workbook.cluster.placement;

import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;

/**
 * The free resources of one worker.
 *
 * @param hostsApplication whether the worker already runs an executor of the application that is being placed
 */
public record WorkerOffer(WorkerId worker, Resources free, boolean hostsApplication) {}
