package workbook.cli.student;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.cli.build.LibraryClassPath;
import workbook.cli.build.SourceSelection;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;

/**
 * Caches each exercise's last result until a file that it depends on changes. An instance hashes the provided code only
 * once, so use it for a single query. Not thread-safe.
 */
final class ProgressCache {
    private static final String FORMAT_VERSION = "1";
    private static final Pattern ENTRY = Pattern.compile("(\\w+) ([A-Z]+) ([1-9]\\d?)");

    private final Workbook workbook;
    private final Map<CourseModule, String> moduleHashes = new HashMap<>();

    ProgressCache(Workbook workbook) {
        this.workbook = workbook;
    }

    /** Returns a hash of all inputs that the result of {@code exercise} depends on. */
    String computeKey(ExerciseSpec exercise, List<SourceSelection.Patch> studentPatches) {
        ContentHasher key = new ContentHasher().update(FORMAT_VERSION).update(LibraryClassPath.CONTENT_HASH);
        key.update(Integer.toString(exercise.steps().size()));
        workbook.getModulesWithDependencies(exercise.module())
                .forEach(module -> key.update(moduleHashes.computeIfAbsent(module, CourseModule::hashReadOnlyFiles)));
        studentPatches.forEach(
                patch -> patch.files().forEach(file -> key.update(file.path()).update(file.text())));
        return key.toHexDigest();
    }

    Optional<ExerciseProgress> findProgress(ExerciseSpec exercise, String key) {
        return readEntry(exercise)
                .filter(entry -> entry.group(1).equals(key))
                .map(entry -> new ExerciseProgress(
                        exercise, ExerciseProgress.Status.valueOf(entry.group(2)), getLastStep(exercise)));
    }

    /** Returns the step of the last cached result, even if that result is stale. */
    int getLastStep(ExerciseSpec exercise) {
        return readEntry(exercise)
                .map(entry -> Integer.parseInt(entry.group(3)))
                .filter(step -> step <= exercise.steps().size())
                .orElse(1);
    }

    void storeProgress(ExerciseProgress progress, String key) {
        FileOperations.writeAtomically(
                getEntryFile(progress.exercise()), key + " " + progress.status() + " " + progress.step());
    }

    private Optional<Matcher> readEntry(ExerciseSpec exercise) {
        return Optional.of(getEntryFile(exercise))
                .filter(Files::exists)
                .map(file -> ENTRY.matcher(FileOperations.readText(file)))
                .filter(Matcher::matches);
    }

    private Path getEntryFile(ExerciseSpec exercise) {
        return workbook.resolveStatePath("results").resolve(exercise.id());
    }
}
