package workbook.rdd;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import workbook.rdd.spi.TaskContext;

/** Divides keys into ranges of similar size, whose bounds come from a sample. Compares by identity. Immutable. */
@SuppressWarnings("serial") // It is serializable if its keys and comparator are.
final class RangePartitioner<K> extends Partitioner {
    private static final long serialVersionUID = 1L;

    private static final long SAMPLES_PER_RANGE = 200;
    private static final long MAX_SAMPLE_SIZE = 100_000;

    /** A sampled key, which represents {@code weight} records. */
    private record Sample<K>(K key, double weight) implements Serializable {}

    private final List<K> upperBounds;
    private final Comparator<K> order;

    private RangePartitioner(List<K> upperBounds, Comparator<K> order) {
        this.upperBounds = upperBounds;
        this.order = order;
    }

    /** Runs an action that samples {@code keys}. With few distinct keys, there are fewer than {@code maxRanges}. */
    static <K> RangePartitioner<K> ofSample(JavaRDD<K> keys, Comparator<K> order, int maxRanges) {
        List<Sample<K>> samples = new ArrayList<>();
        if (requirePositive(maxRanges) > 1) {
            int sampleSize = (int)
                    Math.ceilDiv(Math.min(SAMPLES_PER_RANGE * maxRanges, MAX_SAMPLE_SIZE), keys.getNumPartitions());
            keys.runAction("sortByKey", (context, records) -> sampleKeys(context, records, sampleSize), samples::add);
        }
        samples.sort(Comparator.comparing(Sample::key, order));
        double rangeWeight = samples.stream().mapToDouble(Sample::weight).sum() / maxRanges;
        List<K> bounds = new ArrayList<>();
        double cumulativeWeight = 0;
        for (Sample<K> sample : samples) {
            cumulativeWeight += sample.weight();
            if (bounds.size() < maxRanges - 1
                    && cumulativeWeight >= rangeWeight * (bounds.size() + 1)
                    && (bounds.isEmpty() || order.compare(sample.key(), bounds.getLast()) > 0)) {
                bounds.add(sample.key());
            }
        }
        return new RangePartitioner<>(bounds, order);
    }

    /** Reservoir sampling. The seed is the partition's index, so that a retry selects the same keys. */
    private static <K> Iterator<Sample<K>> sampleKeys(TaskContext context, Iterator<K> keys, int sampleSize) {
        SplittableRandom random = new SplittableRandom(context.getPartitionIndex());
        List<K> reservoir = new ArrayList<>();
        long keyCount = 0;
        while (keys.hasNext()) {
            K key = keys.next();
            long index = random.nextLong(++keyCount);
            if (reservoir.size() < sampleSize) {
                reservoir.add(key);
            } else if (index < sampleSize) {
                reservoir.set((int) index, key);
            }
        }
        double weight = (double) keyCount / reservoir.size();
        return reservoir.stream().map(key -> new Sample<>(key, weight)).iterator();
    }

    @Override
    public int numPartitions() {
        return upperBounds.size() + 1;
    }

    @Override
    @SuppressWarnings("unchecked")
    public int getPartition(Object key) {
        return RddOperators.getRangePartition((K) key, upperBounds, order);
    }
}
