package workbook.cluster.internal.transfer;

/** The block fetch protocol. The server is stateless, so requests are idempotent. */
public sealed interface TransferMessage {
    /** Requests {@code length} bytes of {@code file} from {@code offset}. The reply goes to the sender. */
    record ChunkFetchRequest(String file, long offset, int length) implements TransferMessage {
        public ChunkFetchRequest {
            if (offset < 0 || length < 1 || length > TransferSettings.MAX_CHUNK_BYTES) {
                throw new IllegalArgumentException("Invalid chunk: offset " + offset + ", length " + length);
            }
        }
    }

    /** Contains exactly the requested bytes. */
    @SuppressWarnings("ArrayRecordComponent") // A defensive copy of every chunk is too expensive.
    record ChunkFetchSuccess(long offset, byte[] bytes) implements TransferMessage {}

    /** The server cannot read the requested bytes. The request should not be retried. */
    record ChunkFetchFailure(String reason) implements TransferMessage {}
}
