package workbook.cluster.internal.compute;

import static java.util.Objects.requireNonNull;

import java.io.NotSerializableException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import workbook.cluster.internal.transfer.FailureMessages;
import workbook.kit.InvalidInputException;
import workbook.kit.Todo;
import workbook.rdd.spi.UserCodeException;

/** The failure of an application's task, with the exception that its code threw as the cause. */
public final class TaskFailedException extends Exception {
    private static final long serialVersionUID = 1L;

    private final @Nullable String inputName;

    /** {@code inputName} is the input file that the task was reading, if any. */
    TaskFailedException(Throwable cause, @Nullable String inputName) {
        super(cause);
        this.inputName = inputName;
    }

    /** Removes the wrappers in which the engine passes a checked exception through an iterator. */
    static TaskFailedException of(Throwable thrown, @Nullable String inputName) {
        boolean isWrapper = thrown instanceof UserCodeException
                || (thrown instanceof UncheckedIOException && thrown.getCause() instanceof NotSerializableException);
        return new TaskFailedException(isWrapper ? requireNonNull(thrown.getCause()) : thrown, inputName);
    }

    /** Returns whether another attempt might succeed. */
    public boolean isRetryable() {
        return !(getFailure() instanceof InvalidInputException
                || getFailure() instanceof NotSerializableException
                || getFailure() instanceof Todo);
    }

    /** Returns a one-line description of the cause and of the input file. */
    public String formatReason() {
        String reason = getFailure() instanceof NotSerializableException notSerializable
                ? "a record contains a " + notSerializable.getMessage() + ", which is not serializable"
                : FailureMessages.formatFailure(getFailure());
        return inputName == null ? reason : reason + " (input: " + inputName + ")";
    }

    /** Returns a copy whose cause has only the text and the stack trace of this one's, and so is serializable. */
    TaskFailedException toSummary() {
        RuntimeException summary = new RuntimeException(FailureMessages.formatFailure(getFailure()));
        summary.setStackTrace(getFailure().getStackTrace());
        return new TaskFailedException(summary, inputName);
    }

    /** Returns the cause, which is never null. */
    public Throwable getFailure() {
        return requireNonNull(getCause());
    }
}
