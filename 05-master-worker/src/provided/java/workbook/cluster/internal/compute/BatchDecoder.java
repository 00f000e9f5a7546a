package workbook.cluster.internal.compute;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import workbook.rdd.Tuple2;

/** Reads the records of one authenticated batch of a {@link BatchEncoder}. Not thread-safe. */
final class BatchDecoder {
    private static final ValueTag[] TAGS = ValueTag.values();

    private final byte[] batch;
    private final ByteBuffer buffer;
    private final ClassLoader classLoader;
    private final List<RecordLayout> recordLayouts = new ArrayList<>();
    private @Nullable ObjectInputStream objects;

    BatchDecoder(byte[] batch, ClassLoader classLoader) {
        this.batch = batch;
        this.buffer = ByteBuffer.wrap(batch);
        this.classLoader = classLoader;
        buffer.limit(buffer.getInt());
    }

    boolean hasMoreValues() {
        return buffer.hasRemaining();
    }

    @SuppressWarnings("NullAway") // A tuple's elements may be null.
    @Nullable
    Object readValue() throws IOException, ClassNotFoundException {
        return switch (TAGS[buffer.get()]) {
            case NULL -> null;
            case LATIN_1_STRING -> readLatin1String();
            case UTF_16_STRING -> readUtf16String();
            case INTEGER -> buffer.getInt();
            case LONG -> buffer.getLong();
            case DOUBLE -> buffer.getDouble();
            case BYTE_ARRAY -> readByteArray();
            case TUPLE -> new Tuple2<>(readValue(), readValue());
            case ARRAY_LIST -> readList();
            case RECORD -> readRecord();
            case JAVA_OBJECT -> readObject();
        };
    }

    private String readLatin1String() {
        int length = buffer.getInt();
        int start = buffer.position();
        buffer.position(start + length);
        return new String(batch, start, length, ISO_8859_1);
    }

    private String readUtf16String() {
        char[] characters = new char[buffer.getInt()];
        for (int index = 0; index < characters.length; index++) {
            characters[index] = buffer.getChar();
        }
        return new String(characters);
    }

    private byte[] readByteArray() {
        byte[] bytes = new byte[buffer.getInt()];
        buffer.get(bytes);
        return bytes;
    }

    private List<@Nullable Object> readList() throws IOException, ClassNotFoundException {
        int size = buffer.getInt();
        List<@Nullable Object> list = new ArrayList<>(size);
        for (int index = 0; index < size; index++) {
            list.add(readValue());
        }
        return list;
    }

    private Object readRecord() throws IOException, ClassNotFoundException {
        int typeIndex = buffer.getInt();
        if (typeIndex == recordLayouts.size()) {
            Class<?> type = Class.forName(String.valueOf(readValue()), false, classLoader);
            recordLayouts.add(RecordLayout.find(type).orElseThrow());
        }
        RecordLayout layout = recordLayouts.get(typeIndex);
        @Nullable Object[] components = new Object[layout.getComponentCount()];
        for (int index = 0; index < components.length; index++) {
            components[index] = readValue();
        }
        return layout.createRecord(components);
    }

    private @Nullable Object readObject() throws IOException, ClassNotFoundException {
        if (objects == null) {
            InputStream bytes = new ByteArrayInputStream(batch, buffer.limit(), batch.length - buffer.limit());
            objects = new ApplicationObjectInput(bytes, classLoader, UnaryOperator.identity());
        }
        return objects.readObject();
    }
}
