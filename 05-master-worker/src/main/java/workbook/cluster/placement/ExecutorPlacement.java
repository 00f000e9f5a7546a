package workbook.cluster.placement;

import java.util.Comparator;
import java.util.List;
import workbook.cluster.api.protocol.ResourceRequest;
import workbook.cluster.api.protocol.Resources;
import workbook.kit.Todo;

/**
 * Exercise 5.5: allocates the workers' cores and memory to executors (rule 8). Stateless and thread-safe.
 *
 * <p>Allocation is in units. A unit is one executor if the request specifies {@code executorCores}, and one core
 * otherwise. Compute each worker's capacity in units, distribute the requested units, and convert the result to
 * {@link ExecutorAllocation}s. Both policies start with the first of the sorted offers, and keep their order.
 */
public final class ExecutorPlacement implements PlacementStrategy {
    private static final Comparator<WorkerOffer> BY_FREE_CORES_DESCENDING = Comparator.comparingInt(
                    (WorkerOffer offer) -> -offer.free().cores())
            .thenComparing(WorkerOffer::worker);

    @Override
    public List<ExecutorAllocation> placeExecutors(
            ResourceRequest request, int requestedCores, List<WorkerOffer> offers) {
        List<WorkerOffer> ordered =
                offers.stream().sorted(BY_FREE_CORES_DESCENDING).toList();
        return request.executorCores()
                .map(cores -> placeFixedSizeExecutors(
                        request, new Resources(cores, request.executorMemoryMiB()), requestedCores, ordered))
                .orElseGet(() -> placeVariableSizeExecutors(request, requestedCores, ordered));
    }

    /**
     * Places executors of exactly {@code size}. A worker may get several if it has enough cores and memory. A remainder
     * of {@code requestedCores} that is smaller than one executor is not allocated. {@code size.memoryMiB()} may be
     * zero.
     */
    private static List<ExecutorAllocation> placeFixedSizeExecutors(
            ResourceRequest request, Resources size, int requestedCores, List<WorkerOffer> offers) {
        // TODO 5.5, step 1: Count the executors that fit on each worker, call distributeUnits, and create one
        // allocation per unit. About 14 lines.
        throw new Todo("5.5", "place executors of a fixed size");
    }

    /** Returns the unit count per worker, indexed like {@code capacities}. {@code units} may exceed their sum. */
    private static int[] distributeUnits(ResourceRequest.PlacementPolicy policy, int units, int[] capacities) {
        return switch (policy) {
            case PACKED -> packUnits(units, capacities);
            case SPREAD -> spreadUnits(units, capacities);
        };
    }

    /** Fills each worker to its capacity before it uses the next. */
    private static int[] packUnits(int units, int[] capacities) {
        // TODO 5.5, step 1: Assign each worker the minimum of its capacity and the remaining units. About 7 lines.
        throw new Todo("5.5", "fill one worker after another");
    }

    /** Assigns one unit at a time in round-robin order, skipping workers that are at capacity. */
    private static int[] spreadUnits(int units, int[] capacities) {
        // TODO 5.5, step 2: Stop when no units remain or every worker is at capacity. About 10 lines.
        throw new Todo("5.5", "assign units round-robin");
    }

    /**
     * Places at most one executor per worker, with all the cores assigned to that worker and
     * {@code request.executorMemoryMiB()} of memory. Skips a worker that has less free memory or already hosts the
     * application.
     */
    private static List<ExecutorAllocation> placeVariableSizeExecutors(
            ResourceRequest request, int requestedCores, List<WorkerOffer> offers) {
        // TODO 5.5, step 3: The unit is one core, and the cores assigned to a worker form one allocation.
        // About 12 lines.
        throw new Todo("5.5", "place executors of variable size");
    }
}
