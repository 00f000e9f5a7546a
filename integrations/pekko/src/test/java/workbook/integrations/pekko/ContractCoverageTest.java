package workbook.integrations.pekko;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import workbook.actors.ActorTestBase;
import workbook.actors.WorkbookEngineOnly;
import workbook.testkit.conformance.KnownDifferences;
import workbook.testkit.conformance.RealSystemsPage;

/** Verifies that every contract test either runs on Pekko or is documented as excluded. */
class ContractCoverageTest {
    private static final JavaClasses MODULE_CLASSES = new ClassFileImporter().importPackages("workbook.actors");

    @Test
    void runsEveryContractClassOnPekko() {
        Class<?>[] pekkoTestClasses =
                ActorDifferencesTest.class.getAnnotation(KnownDifferences.class).contracts();

        assertThat(MODULE_CLASSES.get(ActorTestBase.class).getSubclasses().stream()
                        .map(JavaClass::getName))
                .containsExactlyInAnyOrderElementsOf(Stream.of(pekkoTestClasses)
                        .map(type -> type.getSuperclass().getName())
                        .toList());
    }

    @Test
    void documentsExactlyTheExcludedTests() {
        Stream<String> documented = RealSystemsPage.load().readTable("Actor tests that do not run on Pekko").stream()
                .flatMap(row -> RealSystemsPage.findCodeSpans(row.get(1)).stream());

        assertThat(documented)
                .containsExactlyInAnyOrderElementsOf(MODULE_CLASSES.stream()
                        .flatMap(type -> type.getMethods().stream())
                        .filter(method -> method.isAnnotatedWith(WorkbookEngineOnly.class))
                        .map(JavaMethod::getName)
                        .toList());
    }

    @Test
    void findsEveryDocumentedPekkoClass() {
        RealSystemsPage.assertClassesExist("org.apache.pekko");
    }
}
