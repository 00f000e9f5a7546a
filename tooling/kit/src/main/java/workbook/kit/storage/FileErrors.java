package workbook.kit.storage;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Locale;

/** Formats I/O exceptions as user-facing error messages. */
public final class FileErrors {
    private FileErrors() {}

    /** Wraps {@code failure} with a message such as {@code cannot write grades.csv: no space left on device}. */
    public static IOException wrapFailure(String action, IOException failure) {
        return failure.getCause() instanceof IOException cause
                ? wrapFailure(action, cause)
                : new IOException("cannot " + action + ": " + formatReason(failure), failure);
    }

    /** Returns the reason for {@code failure}, preceded by the file name if the exception has one. */
    public static String formatFailure(IOException failure) {
        return (failure instanceof FileSystemException fileError ? fileError.getFile() + ": " : "")
                + formatReason(failure);
    }

    /** Returns the reason for {@code failure} without the file name, which may be that of a temporary file. */
    public static String formatReason(IOException failure) {
        String reason = failure instanceof FileSystemException fileError ? fileError.getReason() : failure.getMessage();
        if (reason == null || reason.isEmpty()) {
            // Derive the reason from the class name: AccessDeniedException becomes "access denied".
            return failure.getClass()
                    .getSimpleName()
                    .replace("Exception", "")
                    .replaceAll("(?<=[a-z])(?=[A-Z])", " ")
                    .toLowerCase(Locale.ROOT);
        }
        return reason.substring(0, 1).toLowerCase(Locale.ROOT) + reason.substring(1);
    }
}
