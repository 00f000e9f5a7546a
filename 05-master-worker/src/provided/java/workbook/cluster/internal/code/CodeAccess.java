package workbook.cluster.internal.code;

import java.io.IOException;

/**
 * A node's permission to run submitted code. The engine appends a message authentication code (MAC) to the class
 * archive and to every batch of serialized objects, and verifies it before it loads or deserializes them. A node
 * without an instance does neither. Thread-safe.
 */
public interface CodeAccess {
    /**
     * Returns a fixed-length MAC of {@code data} that only holders of the code token can compute.
     *
     * @param purpose names the application and the kind of data, so that a MAC is not valid for anything else
     */
    byte[] computeMac(String purpose, byte[] data);

    /** Returns a class loader for a verified {@link ApplicationCode#archive}. Called once per executor. */
    ClassLoader loadClasses(byte[] archive) throws IOException;
}
