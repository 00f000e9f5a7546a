package workbook.cluster.internal.executor;

/** Receives an executor's exceptions, of which the driver gets only a summary. Must be thread-safe and non-blocking. */
@FunctionalInterface
public interface ErrorLog {
    ErrorLog NONE = (_, _) -> {};

    void logError(String message, Throwable cause);
}
