package workbook.cli.upgrade;

import java.util.regex.Pattern;
import workbook.cli.files.FileOperations;
import workbook.cli.source.IdentifierScanner;

/** Views of a Java file's text, which is either decoded or has one character for each byte. */
final class SourceText {
    private static final Pattern BYTE_ORDER_MARK = Pattern.compile("\\A\u00EF\u00BB\u00BF");
    private static final Pattern NON_ASCII_BYTE = Pattern.compile("[\\x80-\\xFF]");

    /** The 128 characters from U+0180 on are all letters, so the bytes of an identifier remain an identifier. */
    private static final int LETTER_OFFSET = 0x100;

    private SourceText() {}

    /** Returns {@code text} in a form that the compiler accepts, with every offset unchanged. */
    static String normalize(String text) {
        return NON_ASCII_BYTE
                .matcher(BYTE_ORDER_MARK.matcher(text).replaceFirst("   "))
                .replaceAll(found -> Character.toString(found.group().charAt(0) + LETTER_OFFSET))
                .replace('\r', '\n');
    }

    /** Returns {@code text} with spaces for its comments and literals, and with every offset unchanged. */
    static String extractCode(String text) {
        return IdentifierScanner.blankCommentsAndLiterals(normalize(text));
    }

    /** Returns {@code text} without a byte-order mark and with LF line ends, as a starter has it. */
    static String toComparable(String text) {
        return FileOperations.normalizeText(BYTE_ORDER_MARK.matcher(text).replaceFirst(""));
    }
}
