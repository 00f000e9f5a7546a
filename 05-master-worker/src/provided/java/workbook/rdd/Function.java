package workbook.rdd;

import java.io.Serializable;

/** A function of one argument. It is serializable, so a lambda of this type can be sent to an executor. */
@FunctionalInterface
public interface Function<T, R> extends Serializable {
    R call(T value) throws Exception;
}
