package workbook.cluster.recovery;

/** Thrown when a record has an invalid checksum or a negative length. */
public final class CorruptRecordException extends Exception {
    private static final long serialVersionUID = 1L;

    private final int offset;

    /** {@code offset} is the position of the corrupt record's first byte in the log. */
    public CorruptRecordException(int offset) {
        super("the record at offset " + offset + " is corrupt");
        this.offset = offset;
    }

    public int getOffset() {
        return offset;
    }
}
