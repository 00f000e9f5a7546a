package workbook.cluster.internal.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import workbook.cluster.internal.code.ApplicationSigner;
import workbook.cluster.internal.code.TokenCodeAccess;
import workbook.rdd.Tuple2;

class BlockCodecTest {
    private static final BlockCodec CODEC = createCodec("the code token");

    private record Reading(String city, double degrees, List<Integer> days) implements Serializable {}

    private record Interned(String text) implements Serializable {
        private Object readResolve() {
            return new Interned("resolved " + text);
        }
    }

    private record Unmarked(int number) {}

    private static BlockCodec createCodec(String token) {
        return new BlockCodec(
                new ApplicationSigner(new TokenCodeAccess(token), "app"), BlockCodecTest.class.getClassLoader());
    }

    private static byte[] writeBlock(Iterator<?> records) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        assertThat(CODEC.writeRecords(records, out)).isEqualTo(out.size());
        return out.toByteArray();
    }

    private static List<Object> readBlock(BlockCodec codec, byte[] block, long length) {
        List<Object> records = new ArrayList<>();
        codec.readRecords(new ByteArrayInputStream(block), length).forEachRemaining(records::add);
        return records;
    }

    private static List<Object> copyRecords(Iterator<?> records) throws IOException {
        byte[] block = writeBlock(records);
        return readBlock(CODEC, block, block.length);
    }

    @Test
    void preservesEveryKindOfValueAcrossBatches() throws IOException {
        List<Object> values = Arrays.asList(
                null,
                "",
                "größe",
                "心跳 😀",
                "unpaired \uD83D",
                "x".repeat(3 * BlockCodec.BATCH_BYTES),
                Integer.MIN_VALUE,
                Long.MAX_VALUE,
                -0.0,
                Double.NaN,
                1.5f,
                'c',
                new byte[] {1, -1},
                new double[] {0.25},
                int.class,
                TimeUnit.DAYS,
                new Tuple2<>(null, new Tuple2<>(1, 1L)),
                new ArrayList<>(Arrays.asList("a", null, new TreeSet<>(List.of(2, 1)))),
                new Reading("Oslo", -3.5, List.of(1, 2)));
        List<Object> records =
                Collections.nCopies(5, values).stream().flatMap(List::stream).toList();

        assertThat(copyRecords(records.iterator())).containsExactlyElementsOf(records);
    }

    @Test
    void writesTheCurrentStateOfAnObjectThatIsEmittedAgain() throws IOException {
        StringBuilder reused = new StringBuilder();

        assertThat(copyRecords(Stream.of("a", "b").map(reused::append).iterator()))
                .map(Object::toString)
                .containsExactly("a", "ab");
    }

    @Test
    void callsTheSerializationHookOfARecord() throws IOException {
        assertThat(copyRecords(List.of(new Interned("a")).iterator())).containsExactly(new Interned("resolved a"));
    }

    @Test
    void namesANestedClassThatIsNotSerializable() {
        assertThatThrownBy(() ->
                        writeBlock(List.of(new Tuple2<>(1, new Unmarked(1))).iterator()))
                .isInstanceOf(NotSerializableException.class)
                .hasMessage(Unmarked.class.getName());
    }

    @Test
    void rejectsABlockWithAnyModifiedOrMissingByte() throws IOException {
        byte[] block = writeBlock(List.of("a", TimeUnit.DAYS).iterator());

        for (int index = 0; index < block.length; index++) {
            byte[] modified = block.clone();
            modified[index] ^= 1;
            byte[] truncated = Arrays.copyOf(block, index);
            assertThatThrownBy(() -> readBlock(CODEC, modified, block.length)).isInstanceOf(UncheckedIOException.class);
            assertThatThrownBy(() -> readBlock(CODEC, truncated, block.length))
                    .isInstanceOf(UncheckedIOException.class);
        }
    }

    @Test
    void rejectsABlockThatAnotherTokenSigned() throws IOException {
        byte[] block = writeBlock(List.of("a").iterator());

        assertThatThrownBy(() -> readBlock(createCodec("another token"), block, block.length))
                .hasMessageContaining("does not have the code token");
    }
}
