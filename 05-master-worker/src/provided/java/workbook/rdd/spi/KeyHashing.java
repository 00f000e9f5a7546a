package workbook.rdd.spi;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes the hash codes of keys for partitioning and grouping, which must be equal in every JVM. {@code hashCode} is
 * not enough: that of an enum or an array is its identity, so executors would send equal keys to different partitions
 * (SPARK-3847). Thread-safe.
 */
public final class KeyHashing {
    /** A key that combines the {@link #computeHash} of its elements. */
    public interface CompositeKey {
        int computeKeyHash();
    }

    private static final ClassValue<ToIntFunction<Object>> HASH_FUNCTIONS = new ClassValue<>() {
        @Override
        protected ToIntFunction<Object> computeValue(Class<?> type) {
            return selectHashFunction(type);
        }
    };

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return streamInstanceFields(type).filter(Field::trySetAccessible).toList();
        }
    };

    private static final ClassValue<Boolean> HAS_CUSTOM_HASH_CODE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return !type.getModule().isNamed()
                    && !Enum.class.isAssignableFrom(type)
                    && !CompositeKey.class.isAssignableFrom(type)
                    && !hasImplicitEquality(type);
        }
    };

    private KeyHashing() {}

    /** Whether {@link #computeHash} could run a program's own {@code hashCode} method for {@code value}. */
    public static boolean usesCustomHashCode(@Nullable Object value) {
        return !(value instanceof String || value instanceof Number)
                && containsValue(
                        value,
                        part -> HAS_CUSTOM_HASH_CODE.get(part.getClass()),
                        Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    /**
     * Returns a hash code that may be negative. It is 0 for null. An enum is hashed by its name, also inside a tuple, a
     * record or a collection.
     *
     * @throws IllegalArgumentException if {@code key} is compared by identity, as an array is, or has its own {@code
     *     hashCode} method and a field with an enum
     */
    public static int computeHash(@Nullable Object key) {
        if (key instanceof String || key instanceof Integer || key instanceof Long) {
            return key.hashCode();
        }
        return key == null ? 0 : HASH_FUNCTIONS.get(key.getClass()).applyAsInt(key);
    }

    private static ToIntFunction<Object> selectHashFunction(Class<?> type) {
        if (CompositeKey.class.isAssignableFrom(type)) {
            return key -> ((CompositeKey) key).computeKeyHash();
        }
        if (Enum.class.isAssignableFrom(type)) {
            return key -> ((Enum<?>) key).name().hashCode();
        }
        if (List.class.isAssignableFrom(type)) {
            return key -> hashList((List<?>) key);
        }
        if (Set.class.isAssignableFrom(type)) {
            return key ->
                    ((Set<?>) key).stream().mapToInt(KeyHashing::computeHash).sum();
        }
        if (Map.class.isAssignableFrom(type)) {
            return key -> computeHash(((Map<?, ?>) key).entrySet());
        }
        if (Map.Entry.class.isAssignableFrom(type)) {
            return key ->
                    computeHash(((Map.Entry<?, ?>) key).getKey()) ^ computeHash(((Map.Entry<?, ?>) key).getValue());
        }
        Method hashCode = findMethod(type, "hashCode");
        if (hashCode.getDeclaringClass() == Object.class) {
            throw new IllegalArgumentException("A key of type " + type.getTypeName() + " is compared by identity, so "
                    + "equal keys would not be grouped. Use a List or a record, or define equals and hashCode");
        }
        if (hasImplicitEquality(type)) {
            return key -> hashFields(FIELDS.get(type), key);
        }
        if (type.getModule().isNamed()) {
            return Object::hashCode;
        }
        return key -> {
            if (containsValue(key, Enum.class::isInstance, Collections.newSetFromMap(new IdentityHashMap<>()))) {
                throw new IllegalArgumentException("A key of type " + type.getTypeName() + " contains an enum, so its "
                        + "hashCode can differ between JVMs. Use a record without its own equals and hashCode, or "
                        + "store the enum's name");
            }
            return key.hashCode();
        };
    }

    /** The compiler declares a record's implicit methods final. */
    private static boolean hasImplicitEquality(Class<?> type) {
        return type.isRecord()
                && Modifier.isFinal(findMethod(type, "hashCode").getModifiers()
                        & findMethod(type, "equals", Object.class).getModifiers());
    }

    private static int hashList(List<?> elements) {
        int hash = 1;
        for (Object element : elements) {
            hash = 31 * hash + computeHash(element);
        }
        return hash;
    }

    private static int hashFields(List<Field> fields, Object key) {
        int hash = 0;
        for (Field field : fields) {
            hash = 31 * hash + computeHash(readField(field, key));
        }
        return hash;
    }

    /** Searches {@code value}, its elements and its fields. Of the JDK's classes, it enters only the containers. */
    private static boolean containsValue(@Nullable Object value, Predicate<Object> isMatch, Set<Object> visited) {
        if (value == null || value instanceof String || value instanceof Number || !visited.add(value)) {
            return false;
        }
        Stream<?> children = switch (value) {
            case Object[] array -> Stream.of(array);
            case Collection<?> elements -> elements.stream();
            case Map<?, ?> map -> map.entrySet().stream();
            case Map.Entry<?, ?> entry -> Stream.of(entry.getKey(), entry.getValue());
            default -> FIELDS.get(value.getClass()).stream().map(field -> readField(field, value));
        };
        return isMatch.test(value) || children.anyMatch(child -> containsValue(child, isMatch, visited));
    }

    private static @Nullable Object readField(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Stream<Field> streamInstanceFields(Class<?> type) {
        return Stream.<Class<?>>iterate(type, each -> each != null, Class::getSuperclass)
                .flatMap(each -> Stream.of(each.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()));
    }

    private static Method findMethod(Class<?> type, String name, Class<?>... parameterTypes) {
        try {
            return type.getMethod(name, parameterTypes);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }
}
