package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.TypeConversionException;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.source.AnnotatedSolution;
import workbook.cli.source.MarkedRegion;
import workbook.cli.source.SourceFile;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;

/** For any input, each parser either returns a valid value or throws its documented exception. */
class ParserFuzzTest extends AbstractCliTest {
    private static final List<String> VALUE_REPLACEMENTS = List.of(
            "0",
            "9",
            "999999999",
            "-",
            "+",
            ".",
            ",",
            " ",
            "\n",
            "k",
            "T",
            "i",
            "B",
            "s",
            "h",
            ":",
            "[",
            "]",
            "\u0663");

    private static final String ANNOTATED_SOURCE = """
            package shop;

            // @import java.util.Set
            class Shelf {
                // @drop fields 2
                int secretField;
                // @end

                int first() {
                    // @swap first 1
                    // @with return 0;
                    return secretFirst;
                    // @end
                }

                int second() {
                    // @todo second 2 count them
                    // @say Go slowly.
                    // @part inner
                    int n = secretInner;
                    // @end
                    return secretSecond;
                    // @end
                }
            }
            """;

    private int acceptedCount;
    private int rejectedCount;

    @Test
    void parsesSizeExactlyOrRejectsIt() {
        fuzzConverter("512MiB", text -> {
            long size = new OptionConverters.SizeConverter().convert(text);
            String unit = text.toUpperCase(Locale.ROOT).replaceAll("[^KMGT]", "");
            int exponent = unit.isEmpty() ? 0 : 1 + "KMGT".indexOf(unit);
            assertThat(BigInteger.valueOf(size))
                    .isPositive()
                    .isEqualTo(parseDigits(text).shiftLeft(10 * exponent));
        });
    }

    @Test
    void parsesDurationExactlyOrRejectsIt() {
        fuzzConverter("250ms", text -> {
            Duration duration = OptionConverters.parseDuration(text);
            assertThat(duration)
                    .isPositive()
                    .isEqualTo(
                            text.endsWith("ms")
                                    ? Duration.ofMillis(parseDigits(text).longValueExact())
                                    : Duration.parse("PT" + text));
        });
    }

    @Test
    void parsesPortExactlyOrRejectsIt() {
        fuzzConverter(
                "7077",
                text -> assertThat(new OptionConverters.PortConverter().convert(text))
                        .isBetween(0, 65_535)
                        .isEqualTo(Integer.parseInt(text)));
    }

    @Test
    void roundTripsEveryAcceptedAddress() {
        for (String validInput : List.of("node-1.example:7077", "[fe80::1%en0]:7077")) {
            fuzzConverter(validInput, text -> {
                Address address = OptionConverters.parseAddress(text);
                assertThat(Address.parse(address.toString())).isEqualTo(address);
            });
        }
    }

    @Test
    void rejectsMutatedMarkersOrRemovesEnclosedCode() {
        List<String> replacements = List.of(
                "\n", "// @end\n", "// @part p\n", "// @drop d 1\n", "// @todo t 99 x\n", "@", " ", "\t", "0", "\"");
        InputMutator.checkMutations(3_000, ANNOTATED_SOURCE, replacements, text -> {
            try {
                AnnotatedSolution reference = AnnotatedSolution.parse(new SourceFile("Shelf.java", text));
                String starter = reference.renderSolvedUpTo(0, "1.1").text();
                assertThat(starter + reference.renderSolution().text()).doesNotContainPattern("(?m)^\\h*//\\h*@[a-z]");
                List<String> visibleLines = new ArrayList<>(text.lines()
                        .map(line -> line.replace("// @with", "").strip())
                        .toList());
                reference.getRegions().stream()
                        .filter(region -> region.kind() != MarkedRegion.Kind.PART)
                        .flatMap(region -> region.text().lines())
                        .forEach(line -> visibleLines.remove(line.strip()));
                assertThat(starter.lines().map(String::strip).filter(line -> line.matches("(int|return) .*secret.*;")))
                        .isSubsetOf(visibleLines);
                acceptedCount++;
            } catch (InvalidInputException error) {
                assertThat(error.getMessage()).matches("Shelf\\.java:\\d+: .+");
                rejectedCount++;
            }
        });
        assertBothOutcomesCovered();
    }

    @Test
    void rejectsMutatedCatalogueOrParsesValidExercises() {
        List<String> replacements = List.of(
                "\n", "\"", "'''", "[", "]]", "=", "#", "\\", "9999999999", "-", ".", "{", "\0", "1979-05-27", "e99");
        InputMutator.checkMutations(1_000, readFile(CATALOGUE), replacements, text -> {
            writeFile(CATALOGUE, text);
            Workbook workbook = new Workbook(root);
            try {
                for (ExerciseSpec exercise : workbook.selectExercises("01")) {
                    assertThat(workbook.getExercise(exercise.id())).isEqualTo(exercise);
                    assertThat(exercise.steps()).isNotEmpty();
                    assertThat(exercise.points()).isBetween(0, 10_000);
                }
                acceptedCount++;
            } catch (InvalidInputException error) {
                assertThat(error.getMessage()).startsWith(CATALOGUE);
                rejectedCount++;
            }
        });
        assertBothOutcomesCovered();
    }

    @Test
    void rejectsExcessiveNestingInCatalogue() {
        writeFile(CATALOGUE, "title = " + "[".repeat(100_000));
        runCommand("check 1.1").assertError(2, CATALOGUE);
    }

    private void fuzzConverter(String validInput, Consumer<String> check) {
        InputMutator.checkMutations(2_000, validInput, VALUE_REPLACEMENTS, text -> {
            try {
                check.accept(text);
                acceptedCount++;
            } catch (TypeConversionException rejection) {
                assertThat(rejection.getMessage()).startsWith("'").contains("' is not ");
                rejectedCount++;
            }
        });
        assertBothOutcomesCovered();
    }

    private void assertBothOutcomesCovered() {
        assertThat(List.of(acceptedCount, rejectedCount)).allMatch(count -> count > 20);
    }

    private static BigInteger parseDigits(String text) {
        return new BigInteger(text.replaceAll("\\D", ""));
    }
}
