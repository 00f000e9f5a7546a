package workbook.testkit;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;

/** Assertions on what a call throws. A failure has the description, the expected outcome and the actual outcome. */
public final class ExceptionAssertions {
    private ExceptionAssertions() {}

    /** Asserts that {@code call} throws an instance of {@code expectedType}, and returns it. */
    public static <X extends Throwable> X assertThrows(String description, Class<X> expectedType, Executable call) {
        return assertThrown(description, expectedType, captureThrowable(call));
    }

    /** Like {@link #assertThrows}, for a throwable that was captured earlier or on another thread. */
    public static <X extends Throwable> X assertThrown(
            String description, Class<X> expectedType, @Nullable Throwable thrown) {
        if (thrown == null || !expectedType.isInstance(thrown)) {
            throw createFailure(description, "throw " + expectedType.getSimpleName(), thrown);
        }
        return expectedType.cast(thrown);
    }

    /** Asserts that {@code call} throws the instance {@code expected}, not a wrapper or a copy. */
    public static void assertRethrows(String description, Throwable expected, Executable call) {
        assertSameThrown(description, expected, captureThrowable(call));
    }

    public static void assertDoesNotThrow(String description, Executable call) {
        assertSameThrown(description, null, captureThrowable(call));
    }

    /** Asserts that {@code thrown} is the instance {@code expected}. For both, null means a normal return. */
    @SuppressWarnings("ReferenceEquality")
    public static void assertSameThrown(String description, @Nullable Throwable expected, @Nullable Throwable thrown) {
        if (thrown != expected) {
            String outcome = expected == null ? "return normally" : "rethrow the same " + formatThrowable(expected);
            throw createFailure(description, outcome, thrown);
        }
    }

    /** Returns what {@code call} throws, or null. A {@code Todo} and a failed assertion propagate. */
    public static @Nullable Throwable captureThrowable(Executable call) {
        try {
            call.execute();
            return null;
        } catch (Throwable thrown) {
            FailureContext.rethrowIfAborted(thrown);
            if (thrown instanceof AssertionError failedAssertion) {
                throw failedAssertion;
            }
            return thrown;
        }
    }

    static String formatThrowable(Throwable thrown) {
        return thrown.getClass().getSimpleName()
                + (thrown.getMessage() == null ? " with a null message" : "(\"" + thrown.getMessage() + "\")");
    }

    private static AssertionError createFailure(String description, String expected, @Nullable Throwable thrown) {
        String actual = thrown == null ? "returned normally" : "threw " + formatThrowable(thrown);
        return new AssertionError(
                description + "\nExpected the call to " + expected + ", but it " + actual + ".", thrown);
    }
}
