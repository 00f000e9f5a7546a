package workbook.testkit;

import java.nio.file.Files;
import java.util.Arrays;
import java.util.regex.Pattern;
import workbook.kit.Todo;

/** The failure of an exercise test, formatted for a student. Its stack trace has only the workbook's frames. */
public final class ExerciseFailedError extends AssertionError {
    private static final long serialVersionUID = 1L;

    /** Matches library frames in a message: AssertJ includes a full stack trace in some messages. */
    private static final Pattern FOREIGN_FRAME =
            Pattern.compile("\\R\\t(at (?!workbook\\.(?!testkit\\.))|\\.\\.\\. ?\\(?\\d).*");

    /** Matches the stack frame that Mockito prints after each call, and captures its file name and line number. */
    private static final Pattern CALL_SITE = Pattern.compile("\\R-> at [^(\\s]+(\\([^)]*\\))");

    /** The category of the failure. */
    public enum Kind {
        /** The test reached a {@code Todo} of its own exercise. */
        TODO,
        /** The test reached a {@code Todo} of another exercise. */
        BLOCKED,
        /** An assertion failed. */
        WRONG,
        /** An exception was not caught, on any thread. */
        CRASH,
        HANG,
        /** A thread was still running after the test. */
        LEAK,
        /** A timeout expired while the test was starved of CPU time, so the code may be correct. */
        STARVED
    }

    private final Kind kind;
    private final String exercise;
    private final String detail;

    private ExerciseFailedError(Kind kind, String exercise, String detail, String advice, StackTraceElement[] stack) {
        super(detail + advice, null);
        this.kind = kind;
        this.exercise = exercise;
        this.detail = detail;
        setStackTrace(stack);
    }

    /** Converts {@code throwable}, the first failure of a test of {@code exercise}. */
    static ExerciseFailedError of(String exercise, Throwable throwable) {
        StackTraceElement[] stack = ThreadReport.filterWorkbookFrames(throwable.getStackTrace());
        if (throwable instanceof Todo todo) {
            return fromTodo(exercise, todo, stack);
        }
        String advice = "\nFor a hint: ./workbook hint " + exercise;
        if (throwable instanceof TestStalledException stalled) {
            return new ExerciseFailedError(stalled.getKind(), exercise, formatMessage(stalled), advice, stack);
        }
        if (throwable instanceof AssertionError) {
            return new ExerciseFailedError(
                    Kind.WRONG,
                    exercise,
                    formatMessage(throwable) + formatUnderlyingException(throwable),
                    advice,
                    stack);
        }
        return new ExerciseFailedError(Kind.CRASH, exercise, formatCauseChain(throwable), advice, stack);
    }

    private static ExerciseFailedError fromTodo(String exercise, Todo todo, StackTraceElement[] stack) {
        boolean isOwnExercise = todo.getExerciseId().equals(exercise);
        String detail = (isOwnExercise ? "" : "Exercise " + exercise + " is blocked. ")
                + todo.getMessage()
                + (stack.length == 0 ? "." : " (" + ThreadReport.formatLocation(stack[0]) + ").");
        boolean hasSolutions = Files.exists(WorkbookRoot.findDirectory().resolve("solutions/pom.xml"));
        String advice = " Replace that TODO, then run: ./workbook check " + todo.getExerciseId()
                + (hasSolutions ? " (to see the solutions pass: mvn -f solutions verify)" : "");
        return new ExerciseFailedError(
                isOwnExercise ? Kind.TODO : Kind.BLOCKED,
                todo.getExerciseId(),
                detail,
                advice,
                Arrays.copyOf(stack, Math.min(1, stack.length)));
    }

    /** Formats {@code throwable} and its causes, each with its innermost workbook frame. */
    private static String formatCauseChain(Throwable throwable) {
        StringBuilder text = new StringBuilder();
        Throwable next = throwable;
        for (int depth = 0; next != null && depth < 5; depth++, next = next.getCause()) {
            text.append(depth == 0 ? "" : "\ncaused by ").append(next.getClass().getSimpleName());
            if (next.getMessage() != null) {
                text.append(": ").append(next.getMessage());
            }
            StackTraceElement[] stack = ThreadReport.filterWorkbookFrames(next.getStackTrace());
            if (stack.length > 0) {
                text.append(" (").append(ThreadReport.formatLocation(stack[0])).append(")");
            }
        }
        return text.toString();
    }

    /** Formats the exception that a test attached as the cause of its assertion error, if any. */
    private static String formatUnderlyingException(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null || cause instanceof AssertionError ? "" : "\ncaused by " + formatCauseChain(cause);
    }

    private static String formatMessage(Throwable throwable) {
        String message = throwable.getMessage();
        if (message == null) {
            return formatCauseChain(throwable);
        }
        String ownFramesOnly = FOREIGN_FRAME.matcher(message).replaceAll("");
        return CALL_SITE
                .matcher(ownFramesOnly)
                .replaceAll(" $1")
                .replace("Expecting actual not to be null", "Expected a value, but got null.")
                .strip();
    }

    public Kind getKind() {
        return kind;
    }

    /** Returns the exercise to work on: the test's exercise, or the one that blocks it. */
    public String getExerciseId() {
        return exercise;
    }

    /** Returns the message without the suggested command at its end. */
    public String getDetail() {
        return detail;
    }
}
