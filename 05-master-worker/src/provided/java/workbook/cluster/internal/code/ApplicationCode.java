package workbook.cluster.internal.code;

/**
 * An application's classes on the driver.
 *
 * @param name the name that the master shows
 * @param archive the bytes that each executor passes to {@link CodeAccess#loadClasses}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or modified.
public record ApplicationCode(String name, ClassLoader classLoader, byte[] archive, CodeAccess access) {
    /** Returns code that is not shipped, because every node is in this JVM and uses {@link TrustedCodeAccess}. */
    public static ApplicationCode ofTrusted(String name, ClassLoader classLoader) {
        return new ApplicationCode(name, classLoader, new byte[0], new TrustedCodeAccess(classLoader));
    }
}
