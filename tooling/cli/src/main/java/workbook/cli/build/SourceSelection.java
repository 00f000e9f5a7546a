package workbook.cli.build;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.source.SourceFile;

/**
 * Selects one version of each student file.
 *
 * @param base all student files of a module; they rarely change and are compiled with the provided code
 * @param patches files that override those in {@code base}; each patch is compiled separately
 */
public record SourceSelection(Function<CourseModule, List<SourceFile>> base, List<Patch> patches) {
    /** One exercise's files, with any helper classes. */
    public record Patch(CourseModule module, List<SourceFile> files) {}

    public static SourceSelection of(Function<CourseModule, List<SourceFile>> base, Patch... patches) {
        return new SourceSelection(base, List.of(patches));
    }

    /** Returns one patch for each of {@code exercises}, with the files that {@code reader} returns for it. */
    public static List<Patch> createPatches(
            List<ExerciseSpec> exercises, Function<ExerciseSpec, List<SourceFile>> reader) {
        return exercises.stream()
                .map(exercise -> new Patch(exercise.module(), reader.apply(exercise)))
                .toList();
    }

    /** Returns an equivalent selection with the patches merged into the base. */
    SourceSelection flattenPatches() {
        return of(module -> {
            Map<String, SourceFile> files = new LinkedHashMap<>();
            base.apply(module).forEach(file -> files.put(file.getClassName(), file));
            patches.stream()
                    .flatMap(patch -> patch.files().stream())
                    .filter(file -> file.path().startsWith(module.name() + "/"))
                    .forEach(file -> files.put(file.getClassName(), file));
            return List.copyOf(files.values());
        });
    }
}
