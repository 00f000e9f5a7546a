package workbook.cluster.internal.compute;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import workbook.rdd.Tuple2;

/** Estimates the heap bytes of a record. It samples large collections and object graphs. Not thread-safe. */
final class SizeEstimator {
    private static final int OBJECT_BYTES = 16;
    private static final int FIELD_BYTES = 8;
    private static final int STRING_BYTES = 48;
    private static final int HASH_ENTRY_BYTES = 40;

    /** For a class of the JDK, whose fields are inaccessible. */
    private static final int OPAQUE_OBJECT_BYTES = 64;

    private static final int MAX_SAMPLED_ELEMENTS = 8;
    private static final int MAX_VISITED_OBJECTS = 200;

    private static final ClassValue<List<Field>> INSTANCE_FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Stream.<Class<?>>iterate(type, owner -> !owner.getModule().isNamed(), Class::getSuperclass)
                    .flatMap(owner -> Arrays.stream(owner.getDeclaredFields()))
                    .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible())
                    .toList();
        }
    };

    private int visitedCount;

    long estimateBytes(@Nullable Object record) {
        visitedCount = 0;
        return visitObject(record);
    }

    private long visitObject(@Nullable Object object) {
        visitedCount++;
        return switch (object) {
            case null -> 0;
            case String text -> STRING_BYTES + text.length();
            case Integer _, Long _, Double _ -> OBJECT_BYTES + FIELD_BYTES;
            case Object _ when visitedCount > MAX_VISITED_OBJECTS -> OPAQUE_OBJECT_BYTES;
            case Tuple2<?, ?> tuple -> OBJECT_BYTES + FIELD_BYTES + visitObject(tuple._1()) + visitObject(tuple._2());
            case byte[] bytes -> OBJECT_BYTES + bytes.length;
            case List<?> list -> visitElements(list, FIELD_BYTES);
            case Collection<?> collection -> visitElements(collection, HASH_ENTRY_BYTES);
            case Map<?, ?> map -> visitElements(map.keySet(), HASH_ENTRY_BYTES) + visitElements(map.values(), 0);
            case Object[] array -> visitElements(Arrays.asList(array), FIELD_BYTES);
            case CharSequence text -> STRING_BYTES + 2L * text.length();
            case Object _
            when object.getClass().isArray() -> OBJECT_BYTES + (long) FIELD_BYTES * Array.getLength(object);
            case Object _ when object.getClass().getModule().isNamed() -> OPAQUE_OBJECT_BYTES;
            default -> visitFields(object);
        };
    }

    private long visitElements(Collection<?> elements, int bytesPerElement) {
        long sampledBytes = 0;
        int sampledCount = 0;
        for (Iterator<?> iterator = elements.iterator();
                iterator.hasNext() && sampledCount < MAX_SAMPLED_ELEMENTS;
                sampledCount++) {
            sampledBytes += bytesPerElement + visitObject(iterator.next());
        }
        return OPAQUE_OBJECT_BYTES + sampledBytes / Math.max(1, sampledCount) * elements.size();
    }

    private long visitFields(Object object) {
        long bytes = OBJECT_BYTES;
        for (Field field : INSTANCE_FIELDS.get(object.getClass())) {
            try {
                bytes += FIELD_BYTES + (field.getType().isPrimitive() ? 0 : visitObject(field.get(object)));
            } catch (IllegalAccessException e) {
                throw new LinkageError(field + " is not accessible", e);
            }
        }
        return bytes;
    }
}
