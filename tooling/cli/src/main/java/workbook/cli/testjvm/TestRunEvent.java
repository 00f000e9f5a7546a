package workbook.cli.testjvm;

import org.jspecify.annotations.Nullable;

/** One event in the test JVM's response to a {@link TestRunRequest}. */
public record TestRunEvent(Kind kind, String test, @Nullable TestFailure failure) {
    public enum Kind {
        STARTED,
        FINISHED,
        /** The step has finished, and the JVM can accept another request. */
        READY,
        /** The JVM must be replaced. If the running test caused that, {@code failure} is not null. */
        UNUSABLE
    }
}
