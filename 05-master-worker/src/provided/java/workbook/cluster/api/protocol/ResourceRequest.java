package workbook.cluster.api.protocol;

import java.util.Optional;

/**
 * The resources that an application requests.
 *
 * @param maxCores the maximum total cores of its executors
 * @param executorCores the cores per executor; if empty, each worker runs at most one executor, of any size
 * @param executorMemoryMiB the memory per executor, independent of its cores
 */
public record ResourceRequest(
        int maxCores, Optional<Integer> executorCores, int executorMemoryMiB, PlacementPolicy policy) {
    public enum PlacementPolicy {
        /** Distributes executors over as many workers as possible. */
        SPREAD,
        /** Fills one worker after another, starting with the one that has the most free cores. */
        PACKED
    }

    public ResourceRequest {
        Resources smallest = new Resources(executorCores.orElse(1), executorMemoryMiB);
        MessageValidation.checkArgument(
                smallest.cores() >= 1 && maxCores >= smallest.cores(), "executorCores must be from 1 to maxCores");
    }

    /** Returns a request for one executor per worker, with all of that worker's free cores. */
    public static ResourceRequest ofAllCores(int executorMemoryMiB) {
        return new ResourceRequest(Integer.MAX_VALUE, Optional.empty(), executorMemoryMiB, PlacementPolicy.SPREAD);
    }
}
