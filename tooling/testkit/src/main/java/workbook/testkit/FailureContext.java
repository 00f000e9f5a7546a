package workbook.testkit;

import java.util.function.Supplier;
import org.junit.jupiter.api.function.Executable;
import workbook.kit.Todo;

/** Prefixes a failure with the generated case that caused it. */
final class FailureContext {
    private FailureContext() {}

    /** Runs one case with fresh timeouts. {@code context} is evaluated only after a failure. */
    static void runCase(Supplier<String> context, Executable check) {
        RunningTest.resetTimeouts();
        try {
            check.execute();
        } catch (Throwable failure) {
            throw createFailure(context.get(), failure);
        }
    }

    static AssertionError createFailure(String context, Throwable failure) {
        rethrowIfAborted(failure);
        AssertionError report = failure instanceof AssertionError && failure.getMessage() != null
                ? new AssertionError(context + "\n" + failure.getMessage().strip(), failure.getCause())
                : new AssertionError(context + "\nExpected no exception, but one was thrown.", failure);
        report.setStackTrace(failure.getStackTrace());
        return report;
    }

    /** Rethrows a failure that is no verdict on the current case, so that it keeps its own category. */
    static void rethrowIfAborted(Throwable failure) {
        if (failure instanceof Todo || failure instanceof TestStalledException || failure instanceof OutOfMemoryError) {
            throwUnchecked(failure);
        }
    }

    /** Throws {@code failure} unwrapped, even if it is a checked exception. */
    @SuppressWarnings("unchecked")
    static <X extends Throwable> void throwUnchecked(Throwable failure) throws X {
        throw (X) failure;
    }
}
