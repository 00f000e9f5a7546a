package workbook.cluster.internal.code;

/** Authenticates nothing, for one JVM whose nodes share {@code classLoader} and have no real network. */
public record TrustedCodeAccess(ClassLoader classLoader) implements CodeAccess {
    @Override
    public byte[] computeMac(String purpose, byte[] data) {
        return new byte[0];
    }

    @Override
    public ClassLoader loadClasses(byte[] archive) {
        return classLoader;
    }
}
