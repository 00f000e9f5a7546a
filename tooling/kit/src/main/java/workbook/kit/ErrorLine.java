package workbook.kit;

/** The format of the command's one-line error messages. */
public final class ErrorLine {
    public static final String PREFIX = "workbook: ";

    private ErrorLine() {}

    /** Returns a child process's error {@code line} without {@link #PREFIX}, so that the parent can quote it. */
    public static String stripPrefix(String line) {
        return line.startsWith(PREFIX) ? line.substring(PREFIX.length()) : line;
    }
}
