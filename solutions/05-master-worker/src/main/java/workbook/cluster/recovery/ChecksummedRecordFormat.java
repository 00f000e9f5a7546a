package workbook.cluster.recovery;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Exercise 5.8, steps 1 and 2: a log format that distinguishes a torn record from a corrupt one (rule 10).
 * {@link RecordFormat} specifies the layout. Stateless and thread-safe.
 */
public final class ChecksummedRecordFormat implements RecordFormat {
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    @Override
    public byte[] encodeRecord(byte[] payload) {
        // @todo frame 1 encode one record
        // @say ByteBuffer has putInt and put.
        byte[] length =
                ByteBuffer.allocate(Integer.BYTES).putInt(payload.length).array();
        return ByteBuffer.allocate(HEADER_BYTES + payload.length + Integer.BYTES)
                .put(length)
                .putInt(computeChecksum(length, 0, length.length))
                .put(payload)
                .putInt(computeChecksum(payload, 0, payload.length))
                .array();
        // @end
    }

    @Override
    public List<byte[]> decodeRecords(byte[] log) throws CorruptRecordException {
        // @todo read 2 decode the records
        // @say Verify the checksum of a length first, and then check that the log has that many bytes left.
        // @say A length can be as large as Integer.MAX_VALUE.
        List<byte[]> payloads = new ArrayList<>();
        ByteBuffer buffer = ByteBuffer.wrap(log);
        while (buffer.remaining() >= HEADER_BYTES) {
            int start = buffer.position();
            int length = buffer.getInt();
            // @part check-length
            if (buffer.getInt() != computeChecksum(log, start, Integer.BYTES) || length < 0) {
                throw new CorruptRecordException(start);
            }
            // @end
            // @part torn
            if (buffer.remaining() - Integer.BYTES < length) {
                break;
            }
            // @end
            byte[] payload = new byte[length];
            buffer.get(payload);
            // @part check-payload
            if (buffer.getInt() != computeChecksum(payload, 0, length)) {
                throw new CorruptRecordException(start);
            }
            // @end
            payloads.add(payload);
        }
        return payloads;
        // @end
    }

    private static int computeChecksum(byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }
}
