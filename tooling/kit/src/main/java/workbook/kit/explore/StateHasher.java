package workbook.kit.explore;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes a 64-bit hash of an object graph by reflection, so that a model does not have to serialize its state. For a
 * million states, the probability of any collision is about 1 in 30 million.
 *
 * <p>JDK fields are inaccessible to reflection. Collections, maps, map entries, optionals and atomic references are
 * read through their methods. Other JDK objects, such as locks, are read through {@code toString} without its identity
 * hash, which differs in every replay. State that {@code toString} omits is therefore not part of the hash.
 */
public final class StateHasher {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = Stream.<Class<?>>iterate(type, owner -> !isJdkClass(owner), Class::getSuperclass)
                    .flatMap(owner -> Arrays.stream(owner.getDeclaredFields()))
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .toList();
            fields.forEach(field -> field.setAccessible(true));
            return fields;
        }
    };

    private static final Pattern IDENTITY_HASH = Pattern.compile("@\\p{XDigit}+");
    private static final long NULL_MARKER = -1;
    private static final long END_MARKER = -2;
    private static final long VISITED_MARKER = -3;

    private final Predicate<Object> skipped;
    private final IdentityHashMap<Object, Integer> visited = new IdentityHashMap<>();
    private long hash;

    private StateHasher(Predicate<Object> skipped) {
        this.skipped = skipped;
    }

    /** Returns the hash of {@code root}, excluding objects that match {@code skipped}, such as large constants. */
    public static long computeHash(Object root, Predicate<Object> skipped) {
        StateHasher hasher = new StateHasher(skipped);
        hasher.addObject(root);
        return hasher.hash;
    }

    private void addObject(@Nullable Object object) {
        switch (object) {
            case null -> mixIntoHash(NULL_MARKER);
            case Object _ when skipped.test(object) -> mixIntoHash(NULL_MARKER);
            case Integer number -> mixIntoHash(number);
            case Boolean flag -> mixIntoHash(flag.hashCode());
            case Enum<?> constant -> {
                mixIntoHash(constant.getDeclaringClass().getName().hashCode());
                mixIntoHash(constant.name().hashCode());
            }
            case Object array
            when array.getClass().isArray() ->
                addAll(IntStream.range(0, Array.getLength(array))
                        .mapToObj(i -> Array.get(array, i))
                        .toList());
            case Object _ when !isJdkClass(object.getClass()) -> addFields(object);
            case Collection<?> elements -> addAll(elements);
            case Map<?, ?> map -> {
                addAll(map.keySet());
                addAll(map.values());
            }
            case Optional<?> optional -> addObject(optional.orElse(null));
            case AtomicReference<?> reference -> addObject(reference.get());
            case Map.Entry<?, ?> entry -> {
                addObject(entry.getKey());
                addObject(entry.getValue());
            }
            case CharSequence text -> addText(text);
            default -> addText(IDENTITY_HASH.matcher(object.toString()).replaceAll(""));
        }
    }

    private void addText(CharSequence text) {
        text.chars().forEach(this::mixIntoHash);
        mixIntoHash(END_MARKER);
    }

    private void addAll(Collection<?> elements) {
        elements.forEach(this::addObject);
        mixIntoHash(END_MARKER);
    }

    private void addFields(Object object) {
        // Identity affects the hash of mutable objects, where aliasing is observable, but not the hash of records.
        Integer visitIndex = object instanceof Record ? null : visited.putIfAbsent(object, visited.size());
        if (visitIndex != null) {
            mixIntoHash(VISITED_MARKER);
            mixIntoHash(visitIndex);
            return;
        }
        mixIntoHash(object.getClass().getName().hashCode());
        for (Field field : FIELDS.get(object.getClass())) {
            try {
                addObject(field.get(object));
            } catch (IllegalAccessException e) {
                throw new IllegalStateException("Cannot read " + field, e);
            }
        }
    }

    /** Applies the SplitMix64 mixing function, in which each input bit affects each output bit. */
    private void mixIntoHash(long value) {
        long bits = hash + value + 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        hash = bits ^ (bits >>> 31);
    }

    private static boolean isJdkClass(Class<?> type) {
        return type.getClassLoader() == null;
    }
}
