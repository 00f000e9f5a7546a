package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.testkit.WorkbookRoot;

class AssertionDescriptionsTest {
    @Test
    void reportsOnlyUndescribedAssertions(@TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("Sample.java"), """
                class Sample { void test() {
                    assertThat(a).isTrue();
                    assertThat(a).isTrue().as("ignored by AssertJ");
                    assertThat(catchThrowable(call)).as("Rule 1").isInstanceOf(Error.class);
                    verify(mock, never()).run();
                    verifyNoInteractions(mock);
                    assertThat(a).as("Rule 1").isTrue();
                    assertThat(a).extracting(f).as("Rule 1").allSatisfy(b -> assertThat(b).isTrue());
                    verify(mock, never().description("Rule 1")).run();
                    calls.addInvariant("Rule 1", history -> assertThat(history).isEmpty());
                } }
                """);

        assertThat(AssertionLinter.findUndescribedAssertions(directory))
                .containsExactly(
                        "Sample.java: assertThat needs .as(...) before its first check, lines [2, 3]",
                        "Sample.java: catchThrowable must be replaced with ExceptionAssertions, lines [4]",
                        "Sample.java: verify needs description(...) in its verification mode, lines [5]",
                        "Sample.java: verifyNoInteractions must be replaced with MockAssertions, lines [6]");
    }

    @Test
    void checksModule01() throws IOException {
        assertAllDescribed("01-function-calls");
    }

    @Test
    void checksModule02() throws IOException {
        assertAllDescribed("02-async-dispatcher");
    }

    @Test
    void checksModule03() throws IOException {
        assertAllDescribed("03-state-machine");
    }

    @Test
    void checksModule04() throws IOException {
        assertAllDescribed("04-actors");
    }

    @Test
    void checksModule05() throws IOException {
        assertAllDescribed("05-master-worker");
    }

    private static void assertAllDescribed(String module) throws IOException {
        List<String> findings = AssertionLinter.findUndescribedAssertions(
                WorkbookRoot.findDirectory().resolve(module).resolve("src/test/java"));
        assertThat(findings)
                .withFailMessage("Undescribed assertions:%n%s", String.join("\n", findings))
                .isEmpty();
    }
}
