package workbook.rdd.spi;

import java.io.Serializable;
import java.util.Iterator;

/** Computes one partition from one partition of a parent. Each task runs its own deserialized copy. */
@FunctionalInterface
public interface PartitionFunction<T, U> extends Serializable {
    Iterator<U> apply(TaskContext context, Iterator<T> records) throws Exception;
}
