package workbook.rdd;

import org.jspecify.annotations.Nullable;
import workbook.rdd.spi.Rdd;

/** A partitioned dataset of records of type {@code T}. Most of its methods are in {@link JavaRDDLike}. Thread-safe. */
public final class JavaRDD<T> extends JavaRDDLike<T, JavaRDD<T>> {
    JavaRDD(JavaSparkContext context, Rdd<T> rdd, @Nullable Partitioner partitioner) {
        super(context, rdd, partitioner);
    }

    @Override
    JavaRDD<T> wrapRdd(Rdd<T> derived, @Nullable Partitioner newPartitioner) {
        return new JavaRDD<>(context, derived, newPartitioner);
    }

    /** Sorts by the natural order of the keys that {@code function} returns. See {@link JavaPairRDD#sortByKey()}. */
    public <S> JavaRDD<T> sortBy(Function<T, S> function, boolean ascending, int numPartitions) {
        return keyBy(function).sortByKey(ascending, numPartitions).values();
    }
}
