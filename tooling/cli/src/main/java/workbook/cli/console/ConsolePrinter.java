package workbook.cli.console;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import workbook.kit.TerminalText;

/** Prints untrusted text, wrapped to 80 columns and with control characters escaped. Not thread-safe. */
public final class ConsolePrinter {
    public static final int COLUMNS = 80;

    /** The ANSI style of a line, applied only if colour is enabled. */
    public enum Style {
        PLAIN("0"),
        BOLD("1"),
        DIM("2"),
        ERROR("31"),
        SUCCESS("32"),
        WARNING("33");

        private final String ansiCode;

        Style(String ansiCode) {
            this.ansiCode = ansiCode;
        }
    }

    private final PrintWriter out;
    private final boolean colorEnabled;
    private int printedLineCount;

    public ConsolePrinter(PrintWriter out, boolean colorEnabled) {
        this.out = out;
        this.colorEnabled = colorEnabled;
    }

    /** Returns whether the environment variables {@code NO_COLOR} and {@code TERM} allow colour. */
    public static boolean isColorAllowed() {
        return System.getenv().getOrDefault("NO_COLOR", "").isEmpty() && !"dumb".equals(System.getenv("TERM"));
    }

    /** Returns the underlying writer, for machine-readable or preformatted output. */
    public PrintWriter getWriter() {
        return out;
    }

    public int getPrintedLineCount() {
        return printedLineCount;
    }

    public void printBlankLine() {
        printWrapped("");
    }

    public void printWrapped(String text) {
        printWrapped(Style.PLAIN, text);
    }

    /** Wraps {@code text} at spaces. A long word is never split, so that paths stay clickable. */
    public void printWrapped(Style style, String text) {
        wrapText(text).forEach(line -> printLine(style, line));
    }

    /** Returns the lines that {@link #printWrapped} prints for {@code text}. */
    public static List<String> wrapText(String text) {
        return Stream.of(text.split("\r?\n", -1))
                .flatMap(line -> wrapLine(escapeKeepingIndent(line)).stream())
                .toList();
    }

    /** Prints {@code line} without wrapping, for source code and for errors that scripts parse. */
    public void printVerbatim(Style style, String line) {
        printLine(style, escapeLine(line));
    }

    /** Prints one line with {@code left} left-aligned and {@code right} right-aligned. */
    public void printRow(Style style, String left, String right) {
        int availableWidth = COLUMNS - right.length() - 1;
        String fitted = left.length() <= availableWidth ? left : left.substring(0, availableWidth - 3) + "...";
        printVerbatim(style, fitted + " ".repeat(availableWidth - fitted.length() + 1) + right);
    }

    private void printLine(Style style, String line) {
        out.println(
                colorEnabled && style != Style.PLAIN ? "\u001B[" + style.ansiCode + "m" + line + "\u001B[0m" : line);
        out.flush();
        printedLineCount++;
    }

    private static String escapeLine(String line) {
        return TerminalText.escapeLine(line.replace("\t", "    "));
    }

    /** Expands tabs only in the indentation. Any other tab belongs to a quoted value and is escaped. */
    private static String escapeKeepingIndent(String line) {
        String text = line.replaceFirst("^[ \t]+", "");
        return escapeLine(line.substring(0, line.length() - text.length())) + TerminalText.escapeLine(text);
    }

    private static List<String> wrapLine(String line) {
        int depth = line.length() - line.stripLeading().length();
        String indent = " ".repeat(Math.min(depth, COLUMNS / 2));
        List<String> parts = new ArrayList<>();
        String remaining = indent + line.strip();
        while (remaining.length() > COLUMNS) {
            int breakIndex = remaining.lastIndexOf(' ', COLUMNS);
            breakIndex = breakIndex > indent.length() ? breakIndex : remaining.indexOf(' ', COLUMNS);
            if (breakIndex < 0) {
                break;
            }
            parts.add(remaining.substring(0, breakIndex).stripTrailing());
            remaining = indent + remaining.substring(breakIndex).stripLeading();
        }
        parts.add(remaining.stripTrailing());
        return parts;
    }
}
