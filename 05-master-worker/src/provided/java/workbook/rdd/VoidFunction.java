package workbook.rdd;

import java.io.Serializable;

/** A serializable function without a result. */
@FunctionalInterface
public interface VoidFunction<T> extends Serializable {
    void call(T value) throws Exception;
}
