package workbook.actors.spi.remote;

import java.util.Optional;

/** Serializes the fields of registered message types. Thread-safe. */
public interface PayloadSerializer {
    /** Returns the registered type whose {@link Class#getName} is {@code className}. */
    Optional<Class<?>> findRegisteredType(String className);

    /** Serializes the fields of {@code message}, without its type, or throws {@link IllegalArgumentException}. */
    byte[] serialize(Object message);

    /** Deserializes any {@code type}, even if unregistered. A bad payload throws {@link IllegalArgumentException}. */
    Object deserialize(Class<?> type, byte[] payload);
}
