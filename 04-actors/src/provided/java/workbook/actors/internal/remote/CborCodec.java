package workbook.actors.internal.remote;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.dataformat.cbor.CBORMapper;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.spi.remote.PayloadSerializer;
import workbook.actors.spi.remote.RefCodec;

/**
 * Serializes the fields of registered records as CBOR, a binary equivalent of JSON. It is expensive to create and holds
 * no per-system state, so systems with the same message types share one. Thread-safe.
 */
public final class CborCodec {
    private final MessageTypeRegistry types;
    private final ObjectMapper mapper;

    /** Throws {@link IllegalArgumentException} if a type is not valid in {@link ActorSystemSettings#messageTypes}. */
    public CborCodec(List<Class<?>> registered) {
        types = new MessageTypeRegistry(registered);
        CBORMapper.Builder builder = CBORMapper.builder()
                .addModule(new SimpleModule()
                        .addSerializer(ActorRef.class, new RefSerializer())
                        .addDeserializer(ActorRef.class, new RefDeserializer()))
                .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
                // Reject nulls here, so that malformed input closes the connection instead of failing an actor.
                .enable(
                        DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        for (Class<?> container : List.of(List.class, Map.class)) {
            builder.withConfigOverride(
                    container, override -> override.setNullHandling(JsonSetter.Value.forContentNulls(Nulls.FAIL)));
        }
        for (Class<?> sealedType : types.getSealedTypes()) {
            builder.addMixIn(sealedType, TypeInfoMixin.class);
            MessageTypeRegistry.listRecordTypes(sealedType)
                    .forEach(record -> builder.registerSubtypes(new NamedType(record, record.getName())));
        }
        mapper = builder.build();
    }

    /** Returns a serializer for one system, which encodes refs with {@code refCodec}. */
    public PayloadSerializer createSerializer(RefCodec refCodec) {
        return createSerializer(ref -> refCodec.encode(Remoting.toInternalRef(ref)), refCodec::decode);
    }

    /** Returns a serializer for another engine's refs. Both functions throw {@link IllegalArgumentException}. */
    public PayloadSerializer createSerializer(Function<ActorRef, String> writeRef, Function<String, ActorRef> readRef) {
        return new CborPayloadSerializer(new RefConverters(writeRef, readRef));
    }

    private record RefConverters(Function<ActorRef, String> encoder, Function<String, ActorRef> decoder) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)
    private interface TypeInfoMixin {}

    private final class CborPayloadSerializer implements PayloadSerializer {
        private final ObjectWriter writer;
        private final ObjectReader untypedReader;
        private final Map<Class<?>, ObjectReader> readers = new ConcurrentHashMap<>();

        CborPayloadSerializer(RefConverters refCodec) {
            writer = mapper.writer().withAttribute(RefConverters.class, refCodec);
            untypedReader = mapper.reader().withAttribute(RefConverters.class, refCodec);
        }

        @Override
        public Optional<Class<?>> findRegisteredType(String className) {
            return types.findMessageType(className);
        }

        @Override
        public byte[] serialize(Object message) {
            try {
                return writer.writeValueAsBytes(message);
            } catch (JacksonException failure) {
                throw new IllegalArgumentException(failure.getOriginalMessage(), failure);
            }
        }

        @Override
        public Object deserialize(Class<?> type, byte[] payload) {
            try {
                return requireNonNull(
                        readers.computeIfAbsent(type, untypedReader::forType).readValue(payload));
            } catch (RuntimeException failure) {
                throw new IllegalArgumentException(
                        "a " + type.getSimpleName() + " has a missing, null or malformed field", failure);
            }
        }
    }

    private static final class RefSerializer extends ValueSerializer<ActorRef> {
        @Override
        public void serialize(ActorRef ref, JsonGenerator out, SerializationContext context) {
            out.writeString(((RefConverters) context.getAttribute(RefConverters.class))
                    .encoder()
                    .apply(ref));
        }
    }

    private static final class RefDeserializer extends ValueDeserializer<ActorRef> {
        @Override
        public ActorRef deserialize(JsonParser in, DeserializationContext context) {
            return ((RefConverters) context.getAttribute(RefConverters.class))
                    .decoder()
                    .apply(context.readValue(in, String.class));
        }
    }
}
