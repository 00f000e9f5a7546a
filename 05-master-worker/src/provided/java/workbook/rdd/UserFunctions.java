package workbook.rdd;

import java.util.Iterator;
import workbook.rdd.spi.UserCodeException;

/** Calls an application's functions from code that cannot throw their checked exceptions. Stateless. */
final class UserFunctions {
    private UserFunctions() {}

    static <T, R> R call(Function<T, R> function, T value) {
        try {
            return function.call(value);
        } catch (Exception e) {
            throw toUnchecked(e);
        }
    }

    static <T1, T2, R> R call(Function2<T1, T2, R> function, T1 first, T2 second) {
        try {
            return function.call(first, second);
        } catch (Exception e) {
            throw toUnchecked(e);
        }
    }

    /** Returns a view that calls {@code function} on each record as it is read. */
    static <T, R> Iterator<R> mapRecords(Iterator<T> records, Function<T, R> function) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return records.hasNext();
            }

            @Override
            public R next() {
                return call(function, records.next());
            }
        };
    }

    static <T, R> Iterator<R> flatMapRecords(Iterator<T> records, Function<T, Iterator<R>> function) {
        return RddOperators.flatMap(records, record -> call(function, record));
    }

    private static RuntimeException toUnchecked(Exception exception) {
        return exception instanceof RuntimeException unchecked ? unchecked : new UserCodeException(exception);
    }
}
