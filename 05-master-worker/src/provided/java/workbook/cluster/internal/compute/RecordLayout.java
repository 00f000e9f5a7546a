package workbook.cluster.internal.compute;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and sets the components of a record class, which is far faster than Java serialization. Thread-safe. */
final class RecordLayout {
    private static final Set<String> SERIALIZATION_HOOKS = Set.of("writeReplace", "readResolve");

    private static final ClassValue<Optional<RecordLayout>> LAYOUTS = new ClassValue<>() {
        @Override
        protected Optional<RecordLayout> computeValue(Class<?> type) {
            boolean isSupported = type.isRecord()
                    && Serializable.class.isAssignableFrom(type)
                    && !type.getModule().isNamed()
                    && Arrays.stream(type.getDeclaredMethods())
                            .noneMatch(method -> SERIALIZATION_HOOKS.contains(method.getName()));
            return isSupported ? Optional.of(new RecordLayout(type)) : Optional.empty();
        }
    };

    private final Field[] fields;
    private final Constructor<?> constructor;

    private RecordLayout(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        this.fields = new Field[components.length];
        try {
            for (int index = 0; index < fields.length; index++) {
                fields[index] = type.getDeclaredField(components[index].getName());
                fields[index].setAccessible(true);
            }
            this.constructor = type.getDeclaredConstructor(
                    Arrays.stream(fields).map(Field::getType).toArray(Class<?>[]::new));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type + " does not match its record components", e);
        }
        constructor.setAccessible(true);
    }

    /** Returns the layout of {@code type} if it is a serializable record that does not customize its serialization. */
    static Optional<RecordLayout> find(Class<?> type) {
        return LAYOUTS.get(type);
    }

    int getComponentCount() {
        return fields.length;
    }

    @Nullable
    Object getComponent(Object record, int index) throws IOException {
        try {
            return fields[index].get(record);
        } catch (IllegalAccessException e) {
            throw new IOException("cannot read " + fields[index], e);
        }
    }

    Object createRecord(@Nullable Object[] components) throws IOException {
        try {
            return constructor.newInstance(components);
        } catch (ReflectiveOperationException e) {
            throw new IOException("cannot create a " + constructor.getName(), e);
        }
    }
}
