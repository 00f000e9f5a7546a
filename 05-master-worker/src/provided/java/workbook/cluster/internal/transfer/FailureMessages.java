package workbook.cluster.internal.transfer;

/** Formats an exception for transmission to another node. */
public final class FailureMessages {
    private static final int MAX_LENGTH = 300;

    private FailureMessages() {}

    /** Returns the type and message of {@code failure}, truncated so that thousands of them fit in one frame. */
    public static String formatFailure(Throwable failure) {
        String typeName = failure.getClass().getSimpleName();
        String reason = failure.getMessage() == null ? typeName : typeName + ": " + failure.getMessage();
        // Truncate in the middle: an I/O error's message has its cause after a path of any length.
        return reason.length() <= MAX_LENGTH
                ? reason
                : reason.substring(0, MAX_LENGTH / 2) + "..." + reason.substring(reason.length() - MAX_LENGTH / 2);
    }
}
