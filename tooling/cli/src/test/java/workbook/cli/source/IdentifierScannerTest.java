package workbook.cli.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.cli.files.FileOperations;

/** An undetected helper class causes a compile error in correct code, so formatting must not affect detection. */
class IdentifierScannerTest {
    private static final SourceFile HELPER_SOURCE = createSourceFile("Help", """
            package a.b;
            class Help {}
            @FunctionalInterface  interface  Größe { int get(); }
            """);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "package  a.b ; class A { Help h; }",
                "package\ta.b/* here */; class A { Help h; }",
                "// comment\rpackage a.b;\rclass A { Help h; }",
                "package c; import a\n    .b\n    .Help; class A { Help h; }",
                "package c; import a.b. * ; class A { Help h; }",
                "package a.b; class A { Größe size; }",
                "package a.b; class A { char[] c = {'\\0','\\11','\"'}; Help h; }",
                "package a.b; class A { String s = \"\"\"\n\\\"\"\" \"\"\"; Help h; String t = \"\"\"\n\"\"\"; }"
            })
    void findsHelperRegardlessOfFormatting(String text) {
        assertThat(findReferencedFiles(text)).contains(HELPER_SOURCE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "package c; class A { Help h; }",
                "package a.b; class A { /* Help */ String s = \"Help\"; } // Help",
                "package a.b; class A { String s = \"\"\"\n\\\"\"\"\nHelp\"\"\"; }"
            })
    void ignoresNamesInCommentsLiteralsAndOtherPackages(String text) {
        assertThat(findReferencedFiles(text)).doesNotContain(HELPER_SOURCE);
    }

    @Test
    void scansMaxSizeFileWithoutStackOverflow() {
        for (String largeExpression :
                List.of("\"\"\"\n" + "\\n\"a".repeat(250_000) + "\"\"\"", " ".repeat(1 << 20) + "null")) {
            assertThat(findReferencedFiles("package a.b; class A { String s = " + largeExpression + "; Help h; }"))
                    .contains(HELPER_SOURCE);
        }
    }

    private static List<SourceFile> findReferencedFiles(String text) {
        return IdentifierScanner.collectReferencedFiles(List.of(createSourceFile("A", text)), List.of(HELPER_SOURCE));
    }

    private static SourceFile createSourceFile(String name, String text) {
        return new SourceFile("01-m/src/main/java/a/b/" + name + ".java", FileOperations.normalizeText(text));
    }
}
