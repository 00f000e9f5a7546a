package workbook.integrations.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.testkit.WorkbookRoot;
import workbook.testkit.conformance.RealSystemsPage;

/** Checks the documented class mapping against the workbook's sources and Hadoop's jars. */
class DocumentedClassMappingTest {
    @Test
    void findsEveryDocumentedHadoopClass() {
        RealSystemsPage.assertClassesExist("org.apache.hadoop");
    }

    @ParameterizedTest
    @CsvSource({
        "01-function-calls, 01 Function calls",
        "02-async-dispatcher, 02 Async dispatcher",
        "03-state-machine, 03 State machine",
        "04-actors, 04 Actors",
        "05-master-worker, 05 Master and worker"
    })
    void documentsEveryExerciseClassAndOnlyExistingClasses(String module, String heading) throws IOException {
        Path sources = WorkbookRoot.findDirectory().resolve(module).resolve("src");
        List<String> documentedClasses = RealSystemsPage.load().readTable(heading).stream()
                .flatMap(row -> RealSystemsPage.findCodeSpans(row.get(0)).stream())
                .toList();

        assertThat(documentedClasses)
                .containsAll(listClassNames(sources.resolve("main")))
                .isSubsetOf(listClassNames(sources));
    }

    private static List<String> listClassNames(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".java"))
                    .map(name -> name.replace(".java", ""))
                    .toList();
        }
    }
}
