package workbook.rdd.spi;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by an action whose job failed, like Spark's {@code SparkException}. If a function threw, the cause is that
 * exception with the executor's stack trace, and the message names the task and the input file that it was reading.
 */
public final class ActionFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ActionFailedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
