package workbook.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConsolePrinterTest {
    @Test
    void wrapsAtEightyColumnsAndKeepsIndent() {
        String fullLine = "  " + "x".repeat(76) + " y";
        assertThat(ConsolePrinter.wrapText(fullLine)).containsExactly(fullLine);
        assertThat(ConsolePrinter.wrapText(fullLine + " z")).containsExactly(fullLine, "  z");
    }

    @Test
    void doesNotSplitLongWord() {
        String path = "p".repeat(100);
        assertThat(ConsolePrinter.wrapText("see " + path + " now")).containsExactly("see", path, "now");
    }

    @Test
    void expandsOnlyLeadingTabs() {
        assertThat(ConsolePrinter.wrapText("\t[\"a\tb\"]")).containsExactly("    [\"a\\tb\"]");
    }

    @Test
    void escapesControlCharacters() {
        assertThat(ConsolePrinter.wrapText("a\r\nb\rc\u0007")).containsExactly("a", "b\\rc\\u0007");
    }
}
