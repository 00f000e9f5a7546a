package workbook.rdd;

import java.io.Serializable;

/** A serializable function that returns a key and a value. */
@FunctionalInterface
public interface PairFunction<T, K, V> extends Serializable {
    Tuple2<K, V> call(T value) throws Exception;
}
