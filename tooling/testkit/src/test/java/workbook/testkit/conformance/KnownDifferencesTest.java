package workbook.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import workbook.testkit.WorkbookRoot;

/** Runs sample suites against a temporary page, to test each kind of mismatch between tests and documentation. */
class KnownDifferencesTest {
    private final String originalRoot = System.getProperty(WorkbookRoot.PROPERTY);
    private Path documentFile;

    static class SampleContract {
        @Nested
        class SampleStep {
            @Test
            void passesOnRealSystem() {}

            @Test
            void failsOnRealSystem() {
                fail("the real system differs");
            }
        }
    }

    @KnownDifferences(value = "Doors", contracts = ContractWithValidDifferences.class)
    static class ValidDifferences {
        @Test
        @KnownDifference(value = "Slam", fails = "failsOnRealSystem")
        void demonstratesDifference() {}
    }

    @KnownDifferences(value = "Doors", contracts = ContractWithValidDifferences.class)
    static class StaleDifferences {
        @Test
        @KnownDifference(
                value = "Slam",
                fails = {"passesOnRealSystem", "renamed"})
        void demonstratesDifference() {}
    }

    @ExpectedDifferences(ValidDifferences.class)
    static class ContractWithValidDifferences extends SampleContract {}

    @ExpectedDifferences(StaleDifferences.class)
    static class ContractWithStaleDifferences extends SampleContract {}

    @BeforeEach
    void createTemporaryWorkbook(@TempDir Path root) throws IOException {
        documentFile = root.resolve(RealSystemsPage.PATH);
        Files.createDirectories(documentFile.getParent());
        System.setProperty(WorkbookRoot.PROPERTY, root.toString());
        writeDifferenceTable("| Slam | loud |");
    }

    @AfterEach
    void restoreWorkbookRoot() {
        System.getProperties().compute(WorkbookRoot.PROPERTY, (name, currentValue) -> originalRoot);
    }

    private void writeDifferenceTable(String rows) throws IOException {
        Files.writeString(
                documentFile,
                "## Doors\r\n\r\n| Difference | Real system |\r\n|---|---|\r\n" + rows + "\r\n\r\n| Other |");
    }

    private static List<String> runAndGetFailureMessages(Class<?> suite) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectClass(suite))
                                .filters(EngineFilter.includeEngines("junit-jupiter"))
                                .build(),
                        listener);
        assertThat(listener.getSummary().getTestsFoundCount()).isPositive();
        return listener.getSummary().getFailures().stream()
                .map(failure -> failure.getException().getMessage())
                .toList();
    }

    @Test
    void acceptsFailureOfDocumentedDifference() {
        assertThat(runAndGetFailureMessages(ValidDifferences.class)).isEmpty();
        assertThat(runAndGetFailureMessages(ContractWithValidDifferences.class)).isEmpty();
    }

    @Test
    void reportsUnexpectedFailureAndUnexpectedPass() {
        assertThat(runAndGetFailureMessages(ContractWithStaleDifferences.class))
                .hasSize(2)
                .contains("the real system differs")
                .anyMatch(message -> message.contains("\"Slam\" in docs/real-systems.md is stale"));
    }

    @Test
    void rejectsUndocumentedDifference() throws IOException {
        writeDifferenceTable("| Creak | faint |");

        assertThat(runAndGetFailureMessages(ValidDifferences.class))
                .singleElement()
                .asString()
                .contains("Slam");
    }

    @Test
    void rejectsDocumentedDifferenceWithoutTest() throws IOException {
        writeDifferenceTable("| Slam | loud |\r\n| Creak | faint |");

        assertThat(runAndGetFailureMessages(ValidDifferences.class))
                .singleElement()
                .asString()
                .contains("Creak");
    }

    @Test
    void rejectsExpectedFailureOfNonexistentTest() {
        assertThat(runAndGetFailureMessages(StaleDifferences.class))
                .singleElement()
                .asString()
                .contains("renamed");
    }

    @Test
    void rejectsDocumentedClassMissingFromClassPath() throws IOException {
        writeDifferenceTable("| `doors.Hinge` | `doors.hinge.size` |");

        assertThatThrownBy(() -> RealSystemsPage.assertClassesExist("org.apache.doors"))
                .hasMessageContaining("[\"org.apache.doors.Hinge\"]");
    }
}
