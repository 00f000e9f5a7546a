package workbook.kit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TerminalTextTest {
    @Test
    void keepsPrintableUnicodeText() {
        assertThat(TerminalText.escapeLine("café 词频 😀 a\\b")).isEqualTo("café 词频 😀 a\\b");
    }

    @Test
    void escapesTerminalControlCharacters() {
        assertThat(TerminalText.escapeLine("a\033[2Jb\r\n\t" + (char) 0x9b + (char) 0x202e))
                .isEqualTo("a\\u001b[2Jb\\r\\n\\t\\u009b\\u202e");
    }
}
