package workbook.cluster.recovery;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The binary format of the records in a log. Each number is a big-endian {@code int}, as {@link ByteBuffer} writes it.
 * Each checksum is a {@link CRC32C}, cast to {@code int}.
 *
 * <pre>
 * | length of the payload | checksum of those four bytes | payload | checksum of the payload |
 * </pre>
 */
public interface RecordFormat {
    byte[] encodeRecord(byte[] payload);

    /**
     * Returns the payloads of the records in {@code log}, in order. A crash during a write can truncate the last
     * record. Such a torn record was never acknowledged, so it is skipped.
     *
     * @throws CorruptRecordException if a complete checksum does not match, or a verified length is negative
     */
    List<byte[]> decodeRecords(byte[] log) throws CorruptRecordException;
}
