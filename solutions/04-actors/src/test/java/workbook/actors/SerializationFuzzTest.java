package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.mockito.Mockito.mock;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import workbook.actors.api.ActorPath;
import workbook.actors.internal.remote.CborCodec;
import workbook.actors.spi.PathParser;
import workbook.actors.spi.remote.EnvelopeCodec;
import workbook.actors.spi.remote.PayloadSerializer;
import workbook.actors.spi.remote.RefCodec;
import workbook.actors.spi.remote.RemoteEnvelope;
import workbook.kit.net.Address;
import workbook.testkit.Seeds;

/** Seeded fuzz tests: corrupt input either decodes to a valid value or throws {@link IllegalArgumentException}. */
class SerializationFuzzTest {
    sealed interface Element {}

    record Leaf(int size, Duration age) implements Element {}

    record SampleMessage(String name, List<Element> elements, Map<String, Long> counts, Optional<Address> address) {}

    record ObjectFieldMessage(Object anything) {}

    record ClassFieldMessage(List<Optional<Class<?>>> types) {}

    record IntegerKeyMessage(Map<Integer, String> map) {}

    record NestedObjectFieldMessage(List<ObjectFieldMessage> inside) {}

    private final PayloadSerializer serializer =
            new CborCodec(List.of(SampleMessage.class)).createSerializer(mock(RefCodec.class));
    private final EnvelopeCodec envelopeCodec = new BinaryEnvelopeCodec(serializer);
    private final SampleMessage sample = new SampleMessage(
            "näme", List.of(new Leaf(1, Duration.ofSeconds(2))), Map.of("a", 1L), Optional.of(new Address("h", 1)));

    @Test
    void rejectsACorruptFrameOrDecodesItWithoutNulls() {
        byte[] validFrame = envelopeCodec.encode(new RemoteEnvelope("o", "r", "s", sample));
        Seeds.streamSeeds(5_000).forEach(seed -> {
            RandomGenerator random = new SplittableRandom(seed);
            byte[] frame = Arrays.copyOf(
                    validFrame, random.nextBoolean() ? validFrame.length : random.nextInt(1, validFrame.length + 9));
            for (int mutationCount = random.nextInt(1, 4); mutationCount > 0; mutationCount--) {
                byte cborNull = (byte) 0xF6;
                frame[random.nextInt(frame.length)] = random.nextBoolean() ? cborNull : (byte) random.nextInt();
            }
            try {
                SampleMessage read = (SampleMessage) envelopeCodec.decode(frame).message();
                assertThat(read).as("seed %d", seed).hasNoNullFieldsOrProperties();
                assertThat(read.elements()).as("seed %d", seed).doesNotContainNull();
                assertThat(read.counts()).as("seed %d", seed).doesNotContainValue(null);
            } catch (IllegalArgumentException rejected) {
                assertThat(rejected.getMessage()).as("seed %d", seed).isNotBlank();
            }
        });
    }

    @Test
    void rejectsOrRoundTripsACorruptPath() {
        PathParser paths = new ActorPathParser();
        String letters = ":/@[]#$*.%-_ a0\n\u00e9";
        Seeds.streamSeeds(5_000).forEach(seed -> {
            RandomGenerator random = new SplittableRandom(seed);
            StringBuilder text =
                    new StringBuilder(seed % 2 == 0 ? "workbook://s@h.x:70/user/$a" : "workbook://s@[::1]:7/*");
            for (int mutationCount = random.nextInt(1, 4); mutationCount > 0; mutationCount--) {
                int index = random.nextInt(text.length());
                text.replace(index, index + random.nextInt(3), "" + letters.charAt(random.nextInt(letters.length())));
            }
            try {
                ActorPath path = paths.parse(text.toString());
                assertThatCode(() -> assertThat(paths.parse(path.toString())).isEqualTo(path))
                        .as("seed %d", seed)
                        .doesNotThrowAnyException();
            } catch (IllegalArgumentException rejected) {
                assertThat(rejected).as("seed %d", seed).hasMessageContaining(text.toString());
            }
        });
    }

    @Test
    void rejectsANullFieldOrElement() {
        for (SampleMessage invalidMessage : List.of(
                new SampleMessage(null, List.of(), Map.of(), Optional.empty()),
                new SampleMessage("", Arrays.asList((Element) null), Map.of(), Optional.empty()),
                new SampleMessage("", List.of(), Collections.singletonMap("a", null), Optional.empty()))) {
            byte[] payload = serializer.serialize(invalidMessage);
            assertThatIllegalArgumentException().isThrownBy(() -> serializer.deserialize(SampleMessage.class, payload));
        }
    }

    @Test
    void rejectsRegistrationOfAnOpenType() {
        for (Class<?> type : List.of(
                String.class,
                Runnable.class,
                ObjectFieldMessage.class,
                ClassFieldMessage.class,
                IntegerKeyMessage.class,
                NestedObjectFieldMessage.class)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> new CborCodec(List.of(type)))
                    .withMessageContaining("not serializable");
        }
    }
}
