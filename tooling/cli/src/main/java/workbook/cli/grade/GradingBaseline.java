package workbook.cli.grade;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import workbook.cli.build.LibraryClassPath;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.TestFiles;
import workbook.cli.files.ContentHasher;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;

/** The instructor's starters, reference solutions and provided classes, read once per run. Thread-safe. */
final class GradingBaseline {
    private final Workbook workbook;
    private final Map<ExerciseSpec, List<SourceFile>> starters = new HashMap<>();
    private final Map<ExerciseSpec, List<SourceFile>> solutions = new HashMap<>();
    private final Map<CourseModule, String> moduleHashes = new HashMap<>();
    private final Set<String> providedClasses = new HashSet<>();
    private final Set<String> annotatedSources = new HashSet<>();
    private final Set<String> exercisePaths = new HashSet<>();

    GradingBaseline(Workbook workbook, List<ExerciseSpec> gradedExercises) {
        this.workbook = workbook;
        SourceVariants variants = new SourceVariants(workbook);
        for (CourseModule module : workbook.getModulesWithDependencies(gradedExercises)) {
            variants.readReference(module).forEach(file -> annotatedSources.add(file.text()));
            for (ExerciseSpec exercise : workbook.getExercises(module)) {
                starters.put(exercise, variants.getStarter(exercise));
                solutions.put(exercise, variants.renderSolution(exercise));
                exercisePaths.addAll(exercise.files());
            }
            moduleHashes.put(module, variants.hashInstructorFiles(module));
            Stream.of(
                            SourceFile.readAll(workbook.getRoot(), module.getProvidedSourceDirectory()),
                            SourceFile.readAll(workbook.getRoot(), module.getDemoSourceDirectory()),
                            TestFiles.readOfficialTests(workbook, module))
                    .flatMap(List::stream)
                    .forEach(file -> providedClasses.add(file.getClassName()));
        }
    }

    List<SourceFile> getStarter(ExerciseSpec exercise) {
        return Objects.requireNonNull(starters.get(exercise));
    }

    List<SourceFile> getStarters(CourseModule module) {
        return workbook.getExercises(module).stream()
                .flatMap(exercise -> getStarter(exercise).stream())
                .toList();
    }

    boolean isStarter(SourceFile file) {
        return starters.values().stream().anyMatch(files -> files.contains(file));
    }

    List<SourceFile> getSolution(ExerciseSpec exercise) {
        return Objects.requireNonNull(solutions.get(exercise));
    }

    /** Whether {@code files} are the reference solution of {@code exercise}, with or without its markers. */
    boolean isReference(ExerciseSpec exercise, List<SourceFile> files) {
        return files.equals(getSolution(exercise))
                || files.stream().map(SourceFile::text).allMatch(annotatedSources::contains);
    }

    /** Returns the exercises that precede {@code exercise} in its module and in that module's dependencies. */
    List<ExerciseSpec> getEarlierExercises(ExerciseSpec exercise) {
        return workbook.getModulesWithDependencies(exercise.module()).stream()
                .flatMap(module -> workbook.getExercises(module).stream())
                .takeWhile(other -> !other.equals(exercise))
                .toList();
    }

    /** Whether {@code file} has the class name of a provided class or an official test. */
    boolean isProvided(SourceFile file) {
        return providedClasses.contains(file.getClassName());
    }

    /** Whether {@code file} belongs to no exercise. */
    boolean isAddedByStudent(SourceFile file) {
        return !exercisePaths.contains(file.path());
    }

    /** Returns a hasher updated with every input of a check of {@code exercise} except the student's code and seed. */
    ContentHasher createHasher(ExerciseSpec exercise) {
        ContentHasher hasher = new ContentHasher()
                .update(LibraryClassPath.CONTENT_HASH)
                .update(Runtime.version().toString())
                .update(exercise.id() + " " + exercise.steps().size());
        workbook.getModulesWithDependencies(exercise.module())
                .forEach(module -> hasher.update(Objects.requireNonNull(moduleHashes.get(module))));
        return hasher;
    }
}
