package workbook.cli.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.kit.InvalidInputException;

class AnnotatedSolutionTest {
    private static final AnnotatedSolution SAMPLE_SOLUTION = parseSolution("""
            package shop;

            import static java.util.Objects.hash;

            import java.time.Clock;
            import java.util.List;
            // @import java.util.Set
            import java.util.TreeMap;

            /** Like a {@link List}, and unlike a TreeMap. */
            class Shelf {
                // @drop fields 2
                private final TreeMap<String, Clock> items = new TreeMap<>();

                // @end

                Shelf() {
                    // @drop filling 2
                    items.clear();
                    // @end
                }

                Object first() {
                    // @swap first 1
                    // @with if (true) {
                    // @with     return Set.of("Clock");
                    // @with }
                    return 1;
                    // @end
                }

                int second() {
                    // @todo second 2 say "two"
                    // @say Count
                    // @say them.
                    // A comment does not count as an answer line.
                    // @part number
                    int two = hash(2);
                    // @end
                    return two;
                    // @end
                }
            }
            """);

    private static AnnotatedSolution parseSolution(String text) {
        return AnnotatedSolution.parse(new SourceFile("solutions/01-x/src/main/java/shop/Shelf.java", text));
    }

    @Test
    void removesAnswersMarkersAndUnusedImportsFromStarter() {
        assertThat(SAMPLE_SOLUTION.renderSolvedUpTo(0, "1.2"))
                .isEqualTo(new SourceFile("01-x/src/main/java/shop/Shelf.java", """
                package shop;

                import java.util.List;
                import java.util.Set;
                import workbook.kit.Todo;

                /** Like a {@link List}, and unlike a TreeMap. */
                class Shelf {
                    Shelf() {}

                    Object first() {
                        if (true) {
                            return Set.of("Clock");
                        }
                    }

                    int second() {
                        // TODO 1.2, step 2: Count them. About 4 lines.
                        throw new Todo("1.2", "say \\"two\\"");
                    }
                }
                """));
    }

    @Test
    void renderSolvedUpToSolvesStepsIncrementally() {
        assertThat(SAMPLE_SOLUTION.renderSolvedUpTo(1, "1.2").text())
                .contains("return 1;", "new Todo")
                .doesNotContain("Set", "items");
        assertThat(SAMPLE_SOLUTION.renderSolvedUpTo(2, "1.2")).isEqualTo(SAMPLE_SOLUTION.renderSolution());
        assertThat(SAMPLE_SOLUTION.renderSolution().text())
                .contains("import static java.util.Objects.hash;\n\nimport java.time.Clock;")
                .doesNotContain("// @", "Todo", "\n\n\n");
    }

    @Test
    void renderAnswerReplacesOnlyNamedRegions() {
        assertThat(SAMPLE_SOLUTION
                        .renderAnswer(
                                Map.of("number", "int two = new Random().nextInt();"), List.of("java.util.Random"))
                        .text())
                .contains("import java.util.Random;", "        int two = new Random().nextInt();\n        return two;");
    }

    @Test
    void wrapsLongTodoLikeFormatter() {
        String task = "word ".repeat(19) + "end";
        assertThat(parseSolution("        // @todo a 1 " + task + "\nx();\n// @end")
                        .renderSolvedUpTo(0, "1.1")
                        .text())
                .doesNotContainPattern(".{121}")
                .contains("        throw new Todo(\n                \"1.1\",\n                \"" + task);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            // @todo a 1 do it                | :1: region a has no @end
            x;// @end                         | :2: @end has no matching opening marker
            // @todo a do it;// @end          | :1: expected // @todo kebab-name STEP TASK
            // @drop Big 1;// @end            | :1: expected // @drop kebab-name STEP
            // @drop a 1;// @drop b 1         | :2: only a @part may be nested
            // @drop a 1;// @say this;// @end | :2: @say is allowed only directly in a @todo
            // @tood a 1                      | :1: unknown marker @tood
            // @drop a 1;// @end // @drop b 1 | :2: write a marker as // @name
            a // @drop a 1;secret // @end     | :1: write a marker as // @name, on a line of its own
            /* @drop a 1 */;secret;/* @end */ | :1: write a marker as // @name
            """)
    void reportsLineNumberOfInvalidMarker(String lines, String expectedMessage) {
        assertThatThrownBy(() -> parseSolution(lines.replace(';', '\n')))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("Shelf.java" + expectedMessage);
    }
}
