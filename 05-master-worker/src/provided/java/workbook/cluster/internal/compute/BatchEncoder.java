package workbook.cluster.internal.compute;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import workbook.rdd.Tuple2;

/**
 * Serializes records into batches that can be read independently. The common types are written directly, each after
 * its {@link ValueTag}. Other values go to a Java serialization stream at the end of the batch. Not thread-safe.
 */
final class BatchEncoder {
    private static final int INITIAL_BYTES = 256;
    private static final int MAX_SCALAR_BYTES = 1 + Long.BYTES;

    private final List<Class<?>> recordTypes = new ArrayList<>();
    private final ByteArrayOutputStream objectBytes = new ByteArrayOutputStream(0);
    private @Nullable ObjectOutputStream objects;

    /** Starts with its own length, which {@link #finishBatch} sets. */
    private ByteBuffer buffer = ByteBuffer.allocate(INITIAL_BYTES).position(Integer.BYTES);

    /** Appends {@code value}, or throws {@link NotSerializableException} with the name of the offending class. */
    void writeValue(@Nullable Object value) throws IOException {
        if (value instanceof String text) {
            writeString(text);
        } else if (value instanceof Tuple2<?, ?> tuple) {
            writeTag(ValueTag.TUPLE, 0);
            writeValue(tuple._1());
            writeValue(tuple._2());
        } else if (value instanceof Integer number) {
            writeTag(ValueTag.INTEGER, 0).putInt(number);
        } else if (value instanceof Long number) {
            writeTag(ValueTag.LONG, 0).putLong(number);
        } else if (value instanceof Double number) {
            writeTag(ValueTag.DOUBLE, 0).putDouble(number);
        } else if (value instanceof byte[] bytes) {
            writeTag(ValueTag.BYTE_ARRAY, bytes.length).putInt(bytes.length).put(bytes);
        } else if (value == null) {
            writeTag(ValueTag.NULL, 0);
        } else if (value.getClass() == ArrayList.class) {
            writeList((List<?>) value);
        } else {
            writeObject(value);
        }
    }

    /** Returns the approximate size of the current batch, which is 0 only if it has no record. */
    int getSizeBytes() {
        return buffer.position() - Integer.BYTES + objectBytes.size();
    }

    /** Returns the current batch, and starts a new one. */
    byte[] finishBatch() throws IOException {
        if (objects != null) {
            objects.close();
            objects = null;
        }
        int directBytes = buffer.position();
        byte[] batch = ByteBuffer.allocate(directBytes + objectBytes.size())
                .put(buffer.putInt(0, directBytes).array(), 0, directBytes)
                .put(objectBytes.toByteArray())
                .array();
        buffer.position(Integer.BYTES);
        objectBytes.reset();
        recordTypes.clear();
        return batch;
    }

    /** Does not use UTF-8, which would replace an unpaired surrogate. */
    private void writeString(String text) {
        int length = text.length();
        int tagPosition = buffer.position();
        byte[] bytes = writeTag(ValueTag.LATIN_1_STRING, length).putInt(length).array();
        int start = buffer.position();
        int allBits = 0;
        for (int index = 0; index < length; index++) {
            char character = text.charAt(index);
            allBits |= character;
            bytes[start + index] = (byte) character;
        }
        if (allBits <= 0xFF) {
            buffer.position(start + length);
        } else {
            buffer.position(tagPosition);
            writeTag(ValueTag.UTF_16_STRING, 2 * length).putInt(length);
            for (int index = 0; index < length; index++) {
                buffer.putChar(text.charAt(index));
            }
        }
    }

    private void writeList(List<?> list) throws IOException {
        writeTag(ValueTag.ARRAY_LIST, 0).putInt(list.size());
        for (Object element : list) {
            writeValue(element);
        }
    }

    private void writeObject(Object value) throws IOException {
        Optional<RecordLayout> layout = RecordLayout.find(value.getClass());
        if (layout.isPresent()) {
            writeRecord(value, layout.get());
            return;
        }
        writeTag(ValueTag.JAVA_OBJECT, 0);
        if (objects == null) {
            objects = new ObjectOutputStream(objectBytes);
        }
        objects.writeObject(value);
        // Otherwise an object that a function modifies and emits again is written as a reference to its old state.
        objects.reset();
    }

    /** Writes the class's index in this batch, followed by its name at its first use. */
    private void writeRecord(Object record, RecordLayout layout) throws IOException {
        int typeIndex = recordTypes.indexOf(record.getClass());
        writeTag(ValueTag.RECORD, 0).putInt(typeIndex < 0 ? recordTypes.size() : typeIndex);
        if (typeIndex < 0) {
            recordTypes.add(record.getClass());
            writeString(record.getClass().getName());
        }
        for (int index = 0; index < layout.getComponentCount(); index++) {
            writeValue(layout.getComponent(record, index));
        }
    }

    /** Writes {@code tag}, and returns a buffer with room for a number and {@code contentBytes}. */
    @SuppressWarnings("EnumOrdinal") // Only the same classes read a batch.
    private ByteBuffer writeTag(ValueTag tag, int contentBytes) {
        if (buffer.remaining() < MAX_SCALAR_BYTES + contentBytes) {
            int capacity = Math.addExact(buffer.position() + buffer.position() / 2, MAX_SCALAR_BYTES + contentBytes);
            buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
        }
        return buffer.put((byte) tag.ordinal());
    }
}
