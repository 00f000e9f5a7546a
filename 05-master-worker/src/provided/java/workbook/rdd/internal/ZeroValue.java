package workbook.rdd.internal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The initial value of a fold. The fold's functions may modify it, so each use needs a copy. Not thread-safe. */
@SuppressWarnings("serial") // The constructor verifies that value is serializable.
public final class ZeroValue<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final Set<Class<?>> IMMUTABLE_TYPES =
            Set.of(String.class, Integer.class, Long.class, Double.class, Float.class, Boolean.class);

    private final T value;
    private transient @Nullable Supplier<T> copier;

    /** Copies {@code value}, or throws {@link IllegalArgumentException} if it is not serializable. */
    public ZeroValue(T value) {
        this.value = createCopier(value).get();
    }

    public T createCopy() {
        if (copier == null) {
            copier = createCopier(value);
        }
        return copier.get();
    }

    private static <T> Supplier<T> createCopier(T original) {
        if (original == null || IMMUTABLE_TYPES.contains(original.getClass())) {
            return () -> original;
        }
        // Recording the classes avoids a search for the application's class loader.
        Map<String, Class<?>> classes = new HashMap<>();
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(buffer) {
            @Override
            protected void annotateClass(Class<?> type) {
                classes.put(type.getName(), type);
            }
        }) {
            out.writeObject(original);
        } catch (IOException e) {
            throw new IllegalArgumentException("The zero value is not serializable: " + e.getMessage(), e);
        }
        byte[] bytes = buffer.toByteArray();
        return () -> deserializeValue(bytes, classes);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "BanSerializableRead"})
    private static <T> T deserializeValue(byte[] bytes, Map<String, Class<?>> classes) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass descriptor) throws IOException, ClassNotFoundException {
                Class<?> type = classes.get(descriptor.getName());
                return type == null ? super.resolveClass(descriptor) : type;
            }
        }) {
            return (T) in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalArgumentException("The zero value cannot be deserialized: " + e.getMessage(), e);
        }
    }
}
