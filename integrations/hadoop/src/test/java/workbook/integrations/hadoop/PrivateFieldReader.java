package workbook.integrations.hadoop;

import org.junit.platform.commons.support.ReflectionSupport;

/** Reads private fields of Hadoop's classes by reflection. */
public final class PrivateFieldReader {
    private PrivateFieldReader() {}

    /** Returns the field {@code name} of {@code owner}, possibly null. {@code owner} is null for a static field. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Only the caller knows the field's type.
    public static <T> T readField(Class<?> type, String name, Object owner) {
        try {
            return (T) ReflectionSupport.tryToReadFieldValue(type.getDeclaredField(name), owner)
                    .get();
        } catch (Exception cause) {
            throw new AssertionError("Cannot read field " + name + " of " + type.getName(), cause);
        }
    }
}
