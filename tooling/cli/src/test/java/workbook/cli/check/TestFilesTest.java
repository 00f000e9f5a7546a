package workbook.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import workbook.cli.catalogue.Workbook;

/** Checks the selection of tests against the real course. */
class TestFilesTest {
    private final Workbook course =
            new Workbook(Path.of("../..").toAbsolutePath().normalize());

    @Test
    void everyExerciseNamesItsTestClass() {
        assertThat(course.selectExercises("all"))
                .allSatisfy(exercise -> assertThat(exercise.testFile()).isPresent());
    }

    @Test
    void everyCommittedFixtureIsSelected() {
        assertThat(course.getModules())
                .flatMap(module -> TestFiles.findUserTests(course, module))
                .isEmpty();
    }
}
