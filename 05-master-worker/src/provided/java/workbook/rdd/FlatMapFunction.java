package workbook.rdd;

import java.io.Serializable;
import java.util.Iterator;

/** A serializable function that returns any number of records. */
@FunctionalInterface
public interface FlatMapFunction<T, R> extends Serializable {
    Iterator<R> call(T value) throws Exception;
}
