package workbook.rdd;

import java.io.Serializable;

/** A serializable function of two arguments. */
@FunctionalInterface
public interface Function2<T1, T2, R> extends Serializable {
    R call(T1 first, T2 second) throws Exception;
}
