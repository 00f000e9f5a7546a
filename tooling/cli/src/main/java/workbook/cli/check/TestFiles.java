package workbook.cli.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;
import workbook.cli.source.IdentifierScanner;
import workbook.cli.source.SourceFile;
import workbook.kit.InvalidInputException;

/** An exercise's test class, followed by the fixtures that it references. */
public record TestFiles(List<SourceFile> sources) {
    private static final Pattern TAG = Pattern.compile("@Tag\\(\"([^\"]*)\"\\)");

    public static TestFiles of(Workbook workbook, ExerciseSpec exercise) {
        return new TestFiles(IdentifierScanner.resolveOnSourcePath(
                List.of(readTestClass(workbook, exercise)),
                workbook.getRoot(),
                exercise.module().getTestSourceDirectory()));
    }

    /** Returns the test classes of all exercises in {@code module}, and their fixtures. */
    public static List<SourceFile> readOfficialTests(Workbook workbook, CourseModule module) {
        List<SourceFile> testClasses = workbook.getExercises(module).stream()
                .map(exercise -> readTestClass(workbook, exercise))
                .toList();
        return IdentifierScanner.resolveOnSourcePath(testClasses, workbook.getRoot(), module.getTestSourceDirectory());
    }

    /** Returns the Java files in the test directory of {@code module} that no exercise uses: the user's own tests. */
    public static List<Path> findUserTests(Workbook workbook, CourseModule module) {
        List<Path> files = new ArrayList<>(FileOperations.findFiles(module.getTestSourceDirectory(), ".java"));
        readOfficialTests(workbook, module)
                .forEach(test -> files.remove(workbook.getRoot().resolve(test.path())));
        return files;
    }

    private static SourceFile readTestClass(Workbook workbook, ExerciseSpec exercise) {
        String path = exercise.testFile().orElseGet(() -> findTaggedFile(workbook, exercise));
        Path file = workbook.getRoot().resolve(path);
        if (!Files.isRegularFile(file)) {
            throw new InvalidInputException(path + ", the test class of exercise " + exercise.id() + ", is missing");
        }
        return SourceFile.readFile(workbook.getRoot(), file);
    }

    /** The default for a catalogue entry without the key {@code test}. */
    private static String findTaggedFile(Workbook workbook, ExerciseSpec exercise) {
        List<String> tagged =
                SourceFile.readAll(workbook.getRoot(), exercise.module().getTestSourceDirectory()).stream()
                        .filter(file -> findTags(file).contains(exercise.id()))
                        .map(SourceFile::path)
                        .toList();
        if (tagged.size() != 1) {
            throw new InvalidInputException(
                    exercise.module().name() + " has " + tagged.size() + " test classes with @Tag(\"" + exercise.id()
                            + "\"); name the exercise's test class with the key 'test' in exercises.toml");
        }
        return tagged.getFirst();
    }

    public static List<String> findTags(SourceFile file) {
        return TAG.matcher(file.text()).results().map(tag -> tag.group(1)).toList();
    }

    public SourceFile getTestClass() {
        return sources.get(0);
    }

    boolean usesLincheck() {
        return sources.stream()
                .anyMatch(file -> file.text().contains("testkit.Interleavings")
                        || file.text().contains("jetbrains.lincheck"));
    }
}
