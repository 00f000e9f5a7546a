package workbook.testkit;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A breadth-first traversal of the strong references from one object. The JDK's classes are not open to reflection, so
 * their contents are read through their public methods. Not thread-safe.
 */
final class ObjectGraph {
    private static final int MAX_PATH_LENGTH = 4;

    /** Test classes, mocks and the testkit record what they receive, and are not the student's state. */
    private static final Pattern TEST_CODE =
            Pattern.compile(".*Test(Base)?|(workbook\\.testkit|org\\.mockito|org\\.junit)\\..*");

    /** A reference to {@code target}, in {@code fieldName} or in a container that this field holds. */
    record Reference(
            Object target, String fieldName, @Nullable Reference parent) {
        /** Formats the fields that lead from the root to {@code target}, each field once. */
        String formatPath() {
            List<String> fieldNames = new ArrayList<>();
            for (Reference step = this; step != null; step = step.parent()) {
                fieldNames.add(step.fieldName());
            }
            return String.join(
                    " -> ",
                    fieldNames.reversed().stream()
                            .filter(name -> !name.isEmpty())
                            .distinct()
                            .limit(MAX_PATH_LENGTH)
                            .toList());
        }

        /** Counts this reference and the primitive elements of {@code target}. */
        long countElements() {
            return 1L
                    + switch (target) {
                        case BitSet bits -> bits.cardinality();
                        case CharSequence text -> text.length() / 8;
                        case Object[] _ -> 0;
                        default -> target.getClass().isArray() ? Array.getLength(target) : 0;
                    };
        }
    }

    private final Class<?> rootClass;
    private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Reference> references = new ArrayList<>();

    private ObjectGraph(Class<?> rootClass) {
        this.rootClass = rootClass.getNestHost();
    }

    /** Returns every reference that is reachable from {@code root} without passing through {@code excluded}. */
    static List<Reference> findReferences(Object root, List<Object> excluded) {
        ObjectGraph graph = new ObjectGraph(root.getClass());
        graph.visited.addAll(excluded);
        graph.visitTarget(new Reference(root, "", null));
        for (int index = 0; index < graph.references.size(); index++) {
            graph.visitTarget(graph.references.get(index));
        }
        return graph.references;
    }

    private void visitTarget(Reference reference) {
        Class<?> type = reference.target().getClass();
        if (!visited.add(reference.target()) || isTestCode(type)) {
            return;
        }
        for (; !type.isArray() && !type.getModule().isNamed(); type = type.getSuperclass()) {
            visitFields(type, reference);
        }
        // A subclass of Object or AbstractQueue keeps its elements in its own fields, which are visited above.
        if (type.isArray() || (type != Object.class && !Modifier.isAbstract(type.getModifiers()))) {
            for (Object element : getElements(reference.target())) {
                addReference(element, reference.fieldName(), reference);
            }
        }
    }

    private boolean isTestCode(Class<?> type) {
        Class<?> host = type.getNestHost();
        return host != rootClass && TEST_CODE.matcher(host.getName()).matches();
    }

    private void visitFields(Class<?> type, Reference owner) {
        boolean includesStatics = type.getNestHost() == rootClass && visited.add(type);
        for (Field field : type.getDeclaredFields()) {
            if (!field.getType().isPrimitive() && (includesStatics || !Modifier.isStatic(field.getModifiers()))) {
                // The fields of a lambda or an anonymous class have generated names.
                String name = type.isHidden() || type.isAnonymousClass()
                        ? owner.fieldName()
                        : type.getSimpleName() + "." + field.getName();
                try {
                    field.setAccessible(true);
                    addReference(field.get(owner.target()), name, owner);
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException("Cannot read " + field, e);
                }
            }
        }
    }

    private void addReference(@Nullable Object target, String fieldName, Reference parent) {
        if (target != null) {
            references.add(new Reference(target, fieldName, parent));
        }
    }

    private static @Nullable Object[] getElements(Object container) {
        return switch (container) {
            case Object[] array -> array;
            case WeakHashMap<?, ?> map -> map.values().toArray();
            case Map<?, ?> map ->
                Stream.of(map.keySet().toArray(), map.values().toArray())
                        .flatMap(Arrays::stream)
                        .toArray();
            case Collection<?> collection -> collection.toArray();
            case Map.Entry<?, ?> entry -> new @Nullable Object[] {entry.getKey(), entry.getValue()};
            case Optional<?> optional -> optional.stream().toArray();
            case AtomicReference<?> atomic -> new @Nullable Object[] {atomic.get()};
            case AtomicReferenceArray<?> array ->
                IntStream.range(0, array.length()).mapToObj(array::get).toArray();
            case CompletableFuture<?> future
            when future.isDone() && !future.isCompletedExceptionally() -> new @Nullable Object[] {future.resultNow()};
            case ThreadPoolExecutor executor -> executor.getQueue().toArray();
            default -> new Object[0];
        };
    }
}
