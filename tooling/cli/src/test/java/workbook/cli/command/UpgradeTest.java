package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;
import workbook.cli.upgrade.RenameTable;

/** In the earlier release of this workbook, Adder was called Summer and Accumulator was called Pile. */
class UpgradeTest extends AbstractCliTest {
    private static final String SUMMER = ADDER.replace("Adder", "Summer");
    private static final String OLD_STARTER = "package workbook.sums;\n\npublic final class Summer {}\n";

    private static final String OLD_ANSWER = """
            package workbook.sums;

            import java.util.List;
            import workbook.sums.old.Pile;

            /** A Summer uses a Pile. */
            public final class Summer {
                public static final int NOUGHT = 0;

                public int plus(int a, int b) { return total(List.of(a,   b)); } // plus

                public int total(List<Integer> numbers) {
                    Pile pile = Pile.bare();
                    for (int toss : numbers) {
                        pile = pile.toss(toss).toss(Summer.NOUGHT);
                    }
                    return height("Pile.bare()") * pile.height();
                }

                private int height(String toss) { return 1; }
            }
            """;

    private static final String NEW_ANSWER = """
            package workbook.sums;

            import java.util.List;
            import workbook.sums.api.Accumulator;

            /** A Summer uses a Pile. */
            public final class Adder {
                public static final int ZERO = 0;

                public int add(int a, int b) { return sum(List.of(a,   b)); } // plus

                public int sum(List<Integer> numbers) {
                    Accumulator pile = Accumulator.createEmpty();
                    for (int toss : numbers) {
                        pile = pile.withValue(toss).withValue(Adder.ZERO);
                    }
                    return height("Pile.bare()") * pile.getTotal();
                }

                private int height(String toss) { return 1; }
            }
            """;

    @BeforeEach
    void provideRenamedClasses() {
        writeFile("01-sums/src/provided/java/workbook/sums/api/Accumulator.java", """
                package workbook.sums.api;
                public interface Accumulator {
                    enum Sign { NEGATIVE, POSITIVE }
                    int getTotal();
                    default Sign getSign() { return getTotal() < 0 ? Sign.NEGATIVE : Sign.POSITIVE; }
                    default Accumulator withValue(int value) { return () -> getTotal() + value; }
                    static Accumulator createEmpty() { return () -> 0; }
                }
                """);
        writeFile(RenameTable.FILE, """
                workbook.sums.Summer workbook.sums.Adder @starter=%s plus/2=add total/1=sum NOUGHT=ZERO
                workbook.sums.old.* workbook.sums.api.*
                workbook.sums.old.Pile workbook.sums.api.Accumulator bare/0=createEmpty toss/1=withValue \
                height/0=getTotal lean/0=getSign Lean=Sign
                workbook.sums.api.Accumulator.Sign workbook.sums.api.Accumulator.Sign DOWN=NEGATIVE
                """.formatted(
                        new ContentHasher().update(OLD_STARTER).toHexDigest()));
    }

    @Test
    void upgradeChangesOnlyTheWorkbookNamesAndIsIdempotent() {
        String starter = readFile(ADDER);
        writeFile(SUMMER, OLD_ANSWER);

        runCommand("upgrade").assertOutput(0, ADDER, "Upgraded 1 file.");

        assertThat(readFile(ADDER)).isEqualTo(NEW_ANSWER);
        assertThat(root.resolve(SUMMER)).doesNotExist();
        assertThat(readFile(".workbook/backups/v1/upgrade/000001/" + SUMMER)).isEqualTo(OLD_ANSWER);
        assertThat(readFile(".workbook/backups/v1/upgrade/000001/" + ADDER)).isEqualTo(starter);
        runCommand("check 1.1").assertOutput(0, "1.1");
        runCommand("upgrade").assertOutput(0, "No file needs an upgrade.");
        assertThat(readFile(ADDER)).isEqualTo(NEW_ANSWER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"check 1.1", "list", "hint 1.1", "watch --once", "reset 1.1", "demo 01 --mine"})
    void commandNamesUpgradeInsteadOfJudgingAnOldFile(String command) {
        writeFile(SUMMER, OLD_ANSWER);

        runCommand(command).assertError(2, SUMMER + " uses the names of an earlier release of the workbook");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "GBK"})
    void upgradeKeepsLineEndsAndBytesOutsideAscii(String encoding) throws IOException {
        Charset charset = Charset.forName(encoding);
        String prefix = (encoding.equals("UTF-8") ? "\uFEFF" : "") + "// \u4f5c\u4e1a\r\n";
        FileOperations.writeAtomically(
                root.resolve(SUMMER), (prefix + OLD_ANSWER.replace("\n", "\r\n")).getBytes(charset));

        runCommand("upgrade").assertOutput(0, "Upgraded");

        assertThat(Files.readAllBytes(root.resolve(ADDER)))
                .isEqualTo((prefix + NEW_ANSWER.replace("\n", "\r\n")).getBytes(charset));
    }

    @Test
    void upgradeRenamesAroundSyntaxAndTypeErrors() {
        writeFile(SUMMER, OLD_ANSWER.replace("bare();", "bare()").replace("return 1;", "return undefined(;"));

        runCommand("upgrade").assertOutput(0, "Upgraded");

        assertThat(readFile(ADDER))
                .isEqualTo(NEW_ANSWER.replace("Empty();", "Empty()").replace("return 1;", "return undefined(;"));
    }

    @Test
    void upgradeRenamesOverridesReferencesCaseLabelsAndStaticImports() {
        String helper = ADDER.replace("Adder", "Helper");
        writeFile(helper, """
                package workbook.sums;
                import static workbook.sums.old.Pile.bare;
                import workbook.sums.old.*;
                record Helper(int height) implements Pile {
                    int compute(Lean lean) {
                        java.util.function.ToIntFunction<Pile> read = Pile::height;
                        return switch (lean()) {
                            case DOWN -> read.applyAsInt(bare());
                            default -> new workbook.sums.old.Pile() { public int height() { return 1; } }.height();
                        } + height + getSign();
                    }
                    private int getSign() { return 1; }
                }
                """);

        runCommand("upgrade").assertOutput(0, "Upgraded");

        assertThat(readFile(helper)).isEqualTo("""
                package workbook.sums;
                import static workbook.sums.api.Accumulator.createEmpty;
                import workbook.sums.api.*;
                import workbook.sums.api.Accumulator;
                record Helper(int getTotal) implements Accumulator {
                    int compute(Sign lean) {
                        java.util.function.ToIntFunction<Accumulator> read = Accumulator::getTotal;
                        return switch (getSign()) {
                            case NEGATIVE -> read.applyAsInt(createEmpty());
                            default -> new workbook.sums.api.Accumulator() { public int getTotal() { return 1; } }.getTotal();
                        } + getTotal + getSignImpl();
                    }
                    private int getSignImpl() { return 1; }
                }
                """);
    }

    @Test
    void upgradeRenamesAMethodReferenceThatIsAnArgument() {
        String statement = "numbers.forEach(pile::%s); return height(";
        writeFile(SUMMER, OLD_ANSWER.replace("return height(", statement.formatted("toss")));

        runCommand("upgrade").assertOutput(0, "Upgraded");

        assertThat(readFile(ADDER)).isEqualTo(NEW_ANSWER.replace("return height(", statement.formatted("withValue")));
    }

    @Test
    void checkDetectsAFileThatUsesOnlyAnOldMemberName() {
        String answer = NEW_ANSWER.replace("return 1;", "Accumulator.Lean unused; return 1;");
        writeFile(ADDER, answer);
        runCommand("check 1.1").assertError(2, "Run ./workbook upgrade");

        writeFile(ADDER, NEW_ANSWER.replace("return 1;", "record Lean() {} return 1;"));
        runCommand("check 1.1").assertOutput(0, "1.1");
    }

    @Test
    void upgradeQualifiesANewNameThatTheStudentAlreadyUses() {
        writeFile(ADDER.replace("Adder", "Accumulator"), "package workbook.sums;\nclass Accumulator {}\n");
        writeFile(SUMMER, OLD_ANSWER.replace("return 1;", "return new Accumulator() == null ? 0 : 1;"));

        runCommand("upgrade").assertOutput(0, "Upgraded 1 file.");

        assertThat(readFile(ADDER)).contains("workbook.sums.api.Accumulator pile", "new Accumulator()");
        runCommand("check 1.1").assertOutput(0, "1.1");
    }

    @Test
    void upgradeNeverOverwritesAnEditedNewFile() {
        writeAdder("return b + a;");
        String edited = readFile(ADDER);
        writeFile(SUMMER, OLD_ANSWER);

        runCommand("upgrade").assertOutput(0, SUMMER);

        assertThat(readFile(ADDER)).isEqualTo(edited);
        assertThat(readFile(SUMMER)).contains("public final class Summer", "Accumulator pile");
        runCommand("check 1.1").assertOutput(0, "1.1");
    }

    @Test
    void uneditedOldStarterBecomesTheNewStarter() {
        String starter = readFile(ADDER);
        FileOperations.deleteTree(root.resolve(ADDER));
        writeFile(SUMMER, OLD_STARTER.replace("\n", "\r\n"));

        runCommand("upgrade").assertOutput(0, "Upgraded");

        assertThat(readFile(ADDER)).isEqualTo(starter);
        assertThat(getExerciseStatuses()).containsEntry("1.1", "todo");
    }

    @Test
    void restoreUpgradesAnOldBackup() {
        writeFile(".workbook/backups/v1/1.1/000001-own/workbook/sums/Summer.java", OLD_ANSWER);

        runCommand("restore 1.1").assertOutput(0, "1.1");

        assertThat(readFile(ADDER)).isEqualTo(NEW_ANSWER);
        assertThat(root.resolve(SUMMER)).doesNotExist();
    }

    @Test
    void gradeGivesAnOldPackItsPoints() throws IOException {
        Path pack = new SubmissionBuilder()
                .withFile(SUMMER, OLD_ANSWER)
                .withFile("submission.toml", "format = 1\nstudent = \"s1\"\n")
                .writeZip(root.resolveSibling("old.zip"));
        Path report = root.resolveSibling("report");

        runCommand("grade --only 1.1 --output", report, pack).assertOutput(0, "[1/1]");

        assertThat(FileOperations.readText(report.resolve("grades.csv"))).contains("\"s1\",10,10,");
    }
}
