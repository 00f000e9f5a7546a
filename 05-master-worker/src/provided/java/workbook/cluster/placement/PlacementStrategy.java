package workbook.cluster.placement;

import java.util.List;
import workbook.cluster.api.protocol.ResourceRequest;

/** Selects workers for new executors. Implementations are stateless. */
public interface PlacementStrategy {
    /**
     * Allocates as many of {@code requestedCores} as fit, without exceeding the free resources of any offer.
     *
     * @param requestedCores the maximum number of cores to allocate in this call; use it instead of
     *     {@code request.maxCores()}
     * @param offers one per worker, in any order
     * @return one allocation per new executor, in any order
     */
    List<ExecutorAllocation> placeExecutors(ResourceRequest request, int requestedCores, List<WorkerOffer> offers);
}
