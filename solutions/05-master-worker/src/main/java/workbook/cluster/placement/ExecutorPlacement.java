package workbook.cluster.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import workbook.cluster.api.protocol.ResourceRequest;
import workbook.cluster.api.protocol.Resources;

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
        // @todo fixed-size 1 place executors of a fixed size
        // @say Count the executors that fit on each worker, call distributeUnits, and create one allocation per unit.
        int[] capacities = offers.stream()
                .mapToInt(offer -> countFittingExecutors(size, offer.free()))
                .toArray();
        // @part distribute-executors
        int[] executors = distributeUnits(request.policy(), requestedCores / size.cores(), capacities);
        // @end
        List<ExecutorAllocation> allocations = new ArrayList<>();
        for (int i = 0; i < executors.length; i++) {
            ExecutorAllocation executor = new ExecutorAllocation(offers.get(i).worker(), size);
            allocations.addAll(Collections.nCopies(executors[i], executor));
        }
        return allocations;
        // @end
    }

    // @drop count-fitting 1
    private static int countFittingExecutors(Resources size, Resources free) {
        int byCores = free.cores() / size.cores();
        // @part capacity
        return size.memoryMiB() == 0 ? byCores : Math.min(byCores, free.memoryMiB() / size.memoryMiB());
        // @end
    }
    // @end

    /** Returns the unit count per worker, indexed like {@code capacities}. {@code units} may exceed their sum. */
    private static int[] distributeUnits(ResourceRequest.PlacementPolicy policy, int units, int[] capacities) {
        return switch (policy) {
            case PACKED -> packUnits(units, capacities);
            case SPREAD -> spreadUnits(units, capacities);
        };
    }

    /** Fills each worker to its capacity before it uses the next. */
    private static int[] packUnits(int units, int[] capacities) {
        // @todo pack 1 fill one worker after another
        // @say Assign each worker the minimum of its capacity and the remaining units.
        int[] assigned = new int[capacities.length];
        int remaining = units;
        for (int i = 0; i < capacities.length; i++) {
            assigned[i] = Math.min(remaining, capacities[i]);
            remaining -= assigned[i];
        }
        return assigned;
        // @end
    }

    /** Assigns one unit at a time in round-robin order, skipping workers that are at capacity. */
    private static int[] spreadUnits(int units, int[] capacities) {
        // @todo spread 2 assign units round-robin
        // @say Stop when no units remain or every worker is at capacity.
        int[] assigned = new int[capacities.length];
        long remaining =
                Math.min(units, Arrays.stream(capacities).asLongStream().sum());
        for (int i = 0; remaining > 0; i = (i + 1) % capacities.length) {
            if (assigned[i] < capacities[i]) {
                assigned[i]++;
                remaining--;
            }
        }
        return assigned;
        // @end
    }

    /**
     * Places at most one executor per worker, with all the cores assigned to that worker and
     * {@code request.executorMemoryMiB()} of memory. Skips a worker that has less free memory or already hosts the
     * application.
     */
    private static List<ExecutorAllocation> placeVariableSizeExecutors(
            ResourceRequest request, int requestedCores, List<WorkerOffer> offers) {
        // @todo any-size 3 place executors of variable size
        // @say The unit is one core, and the cores assigned to a worker form one allocation.
        int memory = request.executorMemoryMiB();
        int[] capacities = offers.stream()
                .mapToInt(offer -> canHostExecutor(offer, memory) ? offer.free().cores() : 0)
                .toArray();
        int[] cores = distributeUnits(request.policy(), requestedCores, capacities);
        return IntStream.range(0, cores.length)
                .filter(i -> cores[i] > 0)
                .mapToObj(i -> new ExecutorAllocation(offers.get(i).worker(), new Resources(cores[i], memory)))
                .toList();
        // @end
    }

    // @drop has-capacity 3
    private static boolean canHostExecutor(WorkerOffer offer, int memory) {
        return !offer.hostsApplication() && offer.free().memoryMiB() >= memory;
    }
    // @end
}
