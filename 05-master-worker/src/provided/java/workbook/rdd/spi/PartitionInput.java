package workbook.rdd.spi;

import java.io.IOException;
import java.io.InputStream;

/** The bytes of one input partition. It stays on the driver, which serves the bytes to executors. Thread-safe. */
public interface PartitionInput {
    long getLength();

    /**
     * Opens the bytes at {@code offset}. Blocks on I/O. If this method, a read or {@code close} throws {@link
     * InvalidInputException}, the action throws that exception without a retry.
     */
    InputStream open(long offset) throws IOException;
}
