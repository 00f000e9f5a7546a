package workbook.cluster.recovery;

import java.util.List;
import java.util.zip.CRC32C;
import workbook.kit.Todo;

/**
 * Exercise 5.8, steps 1 and 2: a log format that distinguishes a torn record from a corrupt one (rule 10).
 * {@link RecordFormat} specifies the layout. Stateless and thread-safe.
 */
public final class ChecksummedRecordFormat implements RecordFormat {
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    @Override
    public byte[] encodeRecord(byte[] payload) {
        // TODO 5.8, step 1: ByteBuffer has putInt and put. About 8 lines.
        throw new Todo("5.8", "encode one record");
    }

    @Override
    public List<byte[]> decodeRecords(byte[] log) throws CorruptRecordException {
        // TODO 5.8, step 2: Verify the checksum of a length first, and then check that the log has that many bytes
        // left. A length can be as large as Integer.MAX_VALUE. About 19 lines.
        throw new Todo("5.8", "decode the records");
    }

    private static int computeChecksum(byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }
}
