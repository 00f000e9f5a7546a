package workbook.cluster.api.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import workbook.actors.api.ActorRef;
import workbook.actors.internal.remote.CborCodec;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.remote.PayloadSerializer;
import workbook.actors.spi.remote.RefCodec;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.testkit.Seeds;

/** Corrupts the serialized form of every cluster message type with seeded random bytes. */
class MessageFuzzTest {
    private static final InternalActorRef REF = mock(InternalActorRef.class);
    private static final Map<Class<?>, List<Object>> SAMPLE_VALUES = Map.of(
            int.class, List.of(1, 2),
            Integer.class, List.of(1, 2),
            long.class, List.of(1L, 2L),
            Long.class, List.of(1L, 2L),
            boolean.class, List.of(true, false),
            String.class, List.of("UTF-8"),
            byte[].class, List.of(new byte[3]),
            Duration.class, List.of(Duration.ofSeconds(3)),
            ActorRef.class, List.of(REF));

    /** CBOR encodings of null, -1, very large lengths and numbers, indefinite-length items, and other number types. */
    private static final List<byte[]> CBOR_FRAGMENTS = Stream.of(
                    "f6",
                    "f7",
                    "20",
                    "1b7fffffffffffffff",
                    "3b7fffffffffffffff",
                    "5a7fffffff",
                    "7a7fffffff",
                    "9a7fffffff",
                    "ba7fffffff",
                    "9f",
                    "bf",
                    "5f",
                    "ff",
                    "f97e00",
                    "c2",
                    "c4821a3b9aca0001")
            .map(HexFormat.of()::parseHex)
            .toList();

    private final List<Class<?>> types =
            ClusterComponentFactory.createSystemSettings().messageTypes();
    private final PayloadSerializer serializer = new CborCodec(types).createSerializer(new RefCodec() {
        @Override
        public String encode(InternalActorRef ref) {
            return "ref";
        }

        @Override
        public ActorRef decode(String text) {
            return REF;
        }
    });

    @Test
    void rejectsOrRoundTripsACorruptPayload() {
        List<Class<?>> messages =
                types.stream().flatMap(MessageFuzzTest::listRecordTypes).toList();
        long rejected = Seeds.streamSeeds(20_000)
                .filter(seed -> isRejected(messages.get(Math.floorMod(seed, messages.size())), seed))
                .count();
        assertThat(rejected).isBetween(10_000L, 19_900L);
    }

    private boolean isRejected(Class<?> type, long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        byte[] validBytes = serializer.serialize(generateValue(type, random));
        assertThat(serializer.serialize(serializer.deserialize(type, validBytes)))
                .as("seed %d", seed)
                .isEqualTo(validBytes);
        Object read;
        try {
            read = serializer.deserialize(type, corruptBytes(validBytes, random));
        } catch (IllegalArgumentException rejection) {
            return true;
        }
        // The codec rejects null, so a second round trip also verifies that no component is null.
        byte[] reencoded = serializer.serialize(read);
        assertThat(serializer.serialize(serializer.deserialize(type, reencoded)))
                .as("seed %d", seed)
                .isEqualTo(reencoded);
        return false;
    }

    private static byte[] corruptBytes(byte[] validBytes, RandomGenerator random) {
        byte[] fragment =
                random.nextBoolean() ? pickRandom(CBOR_FRAGMENTS, random) : new byte[] {(byte) random.nextInt()};
        int offset = random.nextInt(validBytes.length);
        byte[] body = Arrays.copyOf(validBytes, validBytes.length - 1 + fragment.length);
        System.arraycopy(fragment, 0, body, offset, fragment.length);
        System.arraycopy(validBytes, offset + 1, body, offset + fragment.length, validBytes.length - offset - 1);
        return body;
    }

    private static Object generateValue(Type type, RandomGenerator random) {
        if (type instanceof ParameterizedType generic) {
            Stream<Object> values = Stream.generate(() -> generateValue(generic.getActualTypeArguments()[0], random))
                    .limit(random.nextInt(3));
            return generic.getRawType() == Optional.class ? values.findFirst() : values.toList();
        }
        Class<?> rawClass = (Class<?>) type;
        if (SAMPLE_VALUES.containsKey(rawClass) || rawClass.isEnum()) {
            return pickRandom(
                    rawClass.isEnum() ? List.of(rawClass.getEnumConstants()) : SAMPLE_VALUES.get(rawClass), random);
        }
        return generateRecord(pickRandom(listRecordTypes(rawClass).toList(), random), random);
    }

    /** Generates random components until the constructor of {@code record} accepts them. */
    private static Object generateRecord(Class<?> record, RandomGenerator random) {
        List<RecordComponent> components = List.of(record.getRecordComponents());
        for (int attempt = 0; attempt < 1_000; attempt++) {
            try {
                return record.getConstructor(components.stream()
                                .map(RecordComponent::getType)
                                .toArray(Class<?>[]::new))
                        .newInstance(components.stream()
                                .map(component -> generateValue(component.getGenericType(), random))
                                .toArray());
            } catch (InvocationTargetException rejected) {
                assertThat(rejected).hasCauseInstanceOf(IllegalArgumentException.class);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        throw new AssertionError("No combination of SAMPLE_VALUES is valid for " + record.getName());
    }

    private static Stream<Class<?>> listRecordTypes(Class<?> type) {
        return type.isRecord()
                ? Stream.of(type)
                : Stream.of(type.getPermittedSubclasses()).flatMap(MessageFuzzTest::listRecordTypes);
    }

    private static <T> T pickRandom(List<T> choices, RandomGenerator random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
