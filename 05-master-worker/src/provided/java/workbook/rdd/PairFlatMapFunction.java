package workbook.rdd;

import java.io.Serializable;
import java.util.Iterator;

/** A serializable function that returns any number of key-value pairs. */
@FunctionalInterface
public interface PairFlatMapFunction<T, K, V> extends Serializable {
    Iterator<Tuple2<K, V>> call(T value) throws Exception;
}
