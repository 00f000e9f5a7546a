package workbook.rdd.spi;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;

/** Computes one partition from one partition of each parent. Each task runs its own deserialized copy. */
@FunctionalInterface
public interface ZipFunction<T, U> extends Serializable {
    Iterator<U> apply(TaskContext context, List<Iterator<T>> inputs) throws Exception;
}
