package workbook.cluster.internal.transfer;

import java.io.IOException;
import java.io.InputStream;

/** The files from which a node serves blocks. Called concurrently on I/O threads. */
@FunctionalInterface
public interface BlockSource {
    /**
     * Opens {@code file} at {@code offset}.
     *
     * @param file an untrusted name from the network, which must never be used as a path
     */
    InputStream open(String file, long offset) throws IOException;
}
