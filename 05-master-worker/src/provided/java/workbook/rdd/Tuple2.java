package workbook.rdd;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import workbook.rdd.spi.KeyHashing;

/** A pair, like {@code scala.Tuple2}: each element is both a field and a method, and may be null. Immutable. */
@SuppressWarnings("serial") // It is serializable if its elements are.
public final class Tuple2<T1, T2> implements Serializable, KeyHashing.CompositeKey {
    private static final long serialVersionUID = 1L;

    /** With the usual 31, pairs of small integers, such as the edges of a graph, would often collide. */
    private static final int HASH_MULTIPLIER = 0x9E3779B1;

    public final T1 _1;
    public final T2 _2;

    public Tuple2(T1 first, T2 second) {
        this._1 = first;
        this._2 = second;
    }

    public static <T1, T2> Tuple2<T1, T2> apply(T1 first, T2 second) {
        return new Tuple2<>(first, second);
    }

    public T1 _1() {
        return _1;
    }

    public T2 _2() {
        return _2;
    }

    public Tuple2<T2, T1> swap() {
        return new Tuple2<>(_2, _1);
    }

    @Override
    public int computeKeyHash() {
        return HASH_MULTIPLIER * KeyHashing.computeHash(_1) + KeyHashing.computeHash(_2);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tuple2<?, ?> tuple && Objects.equals(_1, tuple._1) && Objects.equals(_2, tuple._2);
    }

    @Override
    public int hashCode() {
        return HASH_MULTIPLIER * Objects.hashCode(_1) + Objects.hashCode(_2);
    }

    @Override
    public String toString() {
        return "(" + _1 + "," + _2 + ")";
    }
}
