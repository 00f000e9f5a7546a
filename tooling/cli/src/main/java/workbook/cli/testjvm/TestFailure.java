package workbook.cli.testjvm;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cause of a test failure.
 *
 * @param exercise the id of the exercise whose {@code Todo} was thrown, or empty
 * @param location the top stack frames in workbook code, innermost first, or empty
 * @param output the tail of the test's output
 */
public record TestFailure(
        Kind kind,
        String message,
        String exercise,
        @JsonProperty("place") String location,
        String output) {
    /** The testkit's failure kinds, followed by those that only a separate JVM can detect. */
    public enum Kind {
        TODO,
        BLOCKED,
        WRONG,
        CRASH,
        HANG,
        LEAK,
        STARVED,
        EXIT,
        FLOOD,
        MEMORY
    }

    public static TestFailure of(Kind kind, String message) {
        return new TestFailure(kind, message, "", "", "");
    }

    /** Formats the first three distinct {@code frames} as file names and line numbers. */
    public static String formatLocation(Stream<StackTraceElement> frames) {
        return frames.map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .distinct()
                .limit(3)
                .collect(Collectors.joining(", from "));
    }

    /** Returns whether CPU starvation, leftover memory or an external kill could cause this failure in correct code. */
    public boolean mayBeEnvironmental() {
        return switch (kind) {
            case STARVED, MEMORY -> true;
            case EXIT -> location.isEmpty();
            default -> false;
        };
    }

    TestFailure withOutput(String capturedOutput) {
        return new TestFailure(kind, message, exercise, location, capturedOutput);
    }
}
