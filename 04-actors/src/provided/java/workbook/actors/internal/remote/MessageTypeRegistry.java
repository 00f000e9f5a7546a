package workbook.actors.internal.remote;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import workbook.actors.api.ActorRef;

/** The serializable record types of a system, with their components validated recursively. Immutable. */
final class MessageTypeRegistry {
    private static final Set<Class<?>> VALUE_TYPES = Set.of(
            String.class,
            Boolean.class,
            Integer.class,
            Long.class,
            Double.class,
            byte[].class,
            Duration.class,
            ActorRef.class);

    private final Map<String, Class<?>> typesByName = new HashMap<>();
    private final Set<Class<?>> validatedTypes = new LinkedHashSet<>();
    private final Set<Class<?>> sealedTypes = new LinkedHashSet<>();

    /** Throws {@link IllegalArgumentException} if a type would allow deserialization of an arbitrary class. */
    MessageTypeRegistry(List<Class<?>> registered) {
        for (Class<?> type : registered) {
            for (Class<?> record : listRecordTypes(type)) {
                typesByName.put(record.getName(), record);
                validateRecord(record);
            }
        }
    }

    Optional<Class<?>> findMessageType(String className) {
        return Optional.ofNullable(typesByName.get(className));
    }

    /** Returns the sealed interfaces that are component types, whose values are serialized with a type name. */
    Set<Class<?>> getSealedTypes() {
        return sealedTypes;
    }

    static List<Class<?>> listRecordTypes(Class<?> type) {
        if (type.isRecord()) {
            return List.of(type);
        }
        if (!type.isInterface() || !type.isSealed()) {
            throw new IllegalArgumentException(
                    type.getName() + " is not serializable: expected a record or a sealed interface of records");
        }
        return Stream.of(type.getPermittedSubclasses())
                .flatMap(permitted -> listRecordTypes(permitted).stream())
                .toList();
    }

    private void validateRecord(Class<?> record) {
        if (validatedTypes.add(record)) {
            for (RecordComponent component : record.getRecordComponents()) {
                if (!isSerializable(component.getGenericType())) {
                    throw new IllegalArgumentException("%s is not serializable: its component %s has type %s"
                            .formatted(
                                    record.getName(),
                                    component.getName(),
                                    component.getGenericType().getTypeName()));
                }
            }
        }
    }

    private boolean isSerializable(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type raw = generic.getRawType();
            Type[] arguments = generic.getActualTypeArguments();
            return raw.equals(Map.class)
                    ? arguments[0].equals(String.class) && isSerializable(arguments[1])
                    : (raw.equals(List.class) || raw.equals(Optional.class)) && isSerializable(arguments[0]);
        }
        if (!(type instanceof Class<?> rawClass)) {
            return false;
        }
        if (rawClass.isPrimitive() || rawClass.isEnum() || VALUE_TYPES.contains(rawClass)) {
            return true;
        }
        if (rawClass.isInterface() && rawClass.isSealed()) {
            sealedTypes.add(rawClass);
        } else if (!rawClass.isRecord()) {
            return false;
        }
        listRecordTypes(rawClass).forEach(this::validateRecord);
        return true;
    }
}
