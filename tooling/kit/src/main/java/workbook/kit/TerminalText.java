package workbook.kit;

/** Escapes untrusted text for terminal output. */
public final class TerminalText {
    private TerminalText() {}

    /** Returns {@code text} as one line, with control and bidirectional characters replaced by Java escapes. */
    public static String escapeLine(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> escaped.append("\\n");
                case '\r' -> escaped.append("\\r");
                case '\t' -> escaped.append("\\t");
                default -> escaped.append(isTerminalControl(c) ? String.format("\\u%04x", (int) c) : c);
            }
        }
        return escaped.toString();
    }

    private static boolean isTerminalControl(char c) {
        boolean isSeparatorOrBidiControl = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
        return Character.isISOControl(c) || isSeparatorOrBidiControl;
    }
}
