package workbook.rdd;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import workbook.rdd.spi.KeyHashing;

/** A non-null value, or none. Unlike {@code java.util.Optional}, it is serializable. Immutable. */
@SuppressWarnings("serial") // It is serializable if its value is.
public final class Optional<T> implements Serializable, KeyHashing.CompositeKey {
    private static final long serialVersionUID = 1L;

    private final @Nullable T value;

    private Optional(@Nullable T value) {
        this.value = value;
    }

    public static <T> Optional<T> empty() {
        return new Optional<>(null);
    }

    public static <T> Optional<T> absent() {
        return empty();
    }

    /** Throws {@link NullPointerException} if {@code value} is null. */
    public static <T> Optional<T> of(T value) {
        return new Optional<>(Objects.requireNonNull(value, "the value of an Optional is null"));
    }

    public static <T> Optional<T> ofNullable(@Nullable T value) {
        return new Optional<>(value);
    }

    public static <T> Optional<T> fromNullable(@Nullable T value) {
        return ofNullable(value);
    }

    public boolean isPresent() {
        return value != null;
    }

    /** Returns the value. If there is none, throws {@link NullPointerException}, as Spark does. */
    public T get() {
        return Objects.requireNonNull(value, "get() was called on an empty Optional");
    }

    public T orElse(T other) {
        return value == null ? other : value;
    }

    public T or(T other) {
        return orElse(other);
    }

    public @Nullable T orNull() {
        return value;
    }

    @Override
    public int computeKeyHash() {
        return KeyHashing.computeHash(value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Optional<?> optional && Objects.equals(value, optional.value);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(value);
    }

    @Override
    public String toString() {
        return value == null ? "Optional.empty" : "Optional[" + value + "]";
    }
}
