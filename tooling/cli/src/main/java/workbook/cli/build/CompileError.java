package workbook.cli.build;

/**
 * One compiler error.
 *
 * @param line 1-based, like {@code column}; 0 if the error has no position
 * @param source the text of that line
 */
public record CompileError(String path, int line, int column, String message, String source) {
    public String formatLocation() {
        return line == 0 ? path : path + ":" + line;
    }

    /** Returns the location and the message on one line. */
    public String formatSummary() {
        return formatLocation() + ": " + message.strip().replaceAll("\\s*\n\\s*", "; ");
    }
}
