package workbook.cli.source;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;
import workbook.kit.InvalidInputException;

/** Reads the three variants of an exercise file: reference solution, starter and student version. Thread-safe. */
public final class SourceVariants {
    private final Workbook workbook;

    public SourceVariants(Workbook workbook) {
        this.workbook = workbook;
    }

    public boolean hasReference(CourseModule module) {
        return Files.isDirectory(module.getSolutionDirectory().resolve(CourseModule.MAIN_SOURCE_PATH));
    }

    /** Returns the reference files with their markers, so that line numbers in stack traces match the files on disk. */
    public List<SourceFile> readReference(CourseModule module) {
        requireReference(module);
        return SourceFile.readAll(
                workbook.getRoot(), module.getSolutionDirectory().resolve(CourseModule.MAIN_SOURCE_PATH));
    }

    public List<AnnotatedSolution> readReference(ExerciseSpec exercise) {
        requireReference(exercise.module());
        return exercise.files().stream()
                .map(file -> AnnotatedSolution.parse(
                        readSource("solutions/" + file, ", but exercise " + exercise.id() + " lists it")))
                .toList();
    }

    /** Returns a hash of the reference solution, provided code and tests of {@code module}. */
    public String hashInstructorFiles(CourseModule module) {
        ContentHasher hasher = new ContentHasher().update(module.hashReadOnlyFiles());
        readReference(module).forEach(file -> hasher.update(file.text()));
        return hasher.toHexDigest();
    }

    public List<SourceFile> renderSolution(ExerciseSpec exercise) {
        return readReference(exercise).stream()
                .map(AnnotatedSolution::renderSolution)
                .toList();
    }

    public List<SourceFile> renderSolvedUpTo(int step, ExerciseSpec exercise) {
        return readReference(exercise).stream()
                .map(file -> file.renderSolvedUpTo(step, exercise.id()))
                .toList();
    }

    /** Returns the starter of {@code exercise}. In a hand-out, a pre-solved exercise's starter is its solution. */
    public List<SourceFile> getStarter(ExerciseSpec exercise) {
        Optional<HandoutModule> handoutModule = HandoutModule.findForModule(exercise.module());
        if (handoutModule.isPresent()) {
            return handoutModule.get().readStarter(exercise);
        }
        return hasReference(exercise.module())
                ? renderSolvedUpTo(0, exercise)
                : readSavedStarters(exercise.module()).stream()
                        .filter(file -> exercise.files().contains(file.path()))
                        .toList();
    }

    /** Returns the starters of {@code module}, and the reference version of each file that no valid catalogue lists. */
    public List<SourceFile> getStarters(CourseModule module) {
        if (HandoutModule.findForModule(module).isPresent()) {
            return workbook.getExercises(module).stream()
                    .flatMap(exercise -> getStarter(exercise).stream())
                    .toList();
        }
        if (!hasReference(module)) {
            return readSavedStarters(module);
        }
        Map<String, SourceFile> files = new LinkedHashMap<>();
        readReference(module).forEach(file -> files.put(file.getClassName(), file));
        workbook.getExercises(_ -> {}).stream()
                .filter(exercise -> exercise.module().equals(module))
                .flatMap(exercise -> getStarter(exercise).stream())
                .forEach(file -> files.put(file.getClassName(), file));
        return List.copyOf(files.values());
    }

    public List<SourceFile> readStudentFiles(CourseModule module) {
        return SourceFile.readAll(workbook.getRoot(), module.getDirectory().resolve(CourseModule.MAIN_SOURCE_PATH));
    }

    /** Returns the student's files of {@code exercise} and the student files that they reference, transitively. */
    public List<SourceFile> readStudentFiles(ExerciseSpec exercise) {
        List<SourceFile> exerciseFiles = exercise.files().stream()
                .map(file -> readSource(file, ". To restore the starter: ./workbook reset " + exercise.id()))
                .toList();
        List<SourceFile> candidates = getStudentDirectories(exercise.module()).stream()
                .flatMap(directory -> FileOperations.findFiles(directory, ".java").stream())
                .map(this::readLeniently)
                .toList();
        // Read strictly, so that an unreadable file is an error only if it is referenced.
        return IdentifierScanner.collectReferencedFiles(exerciseFiles, candidates).stream()
                .map(file -> readSource(file.path(), ""))
                .toList();
    }

    private SourceFile readLeniently(Path file) {
        try {
            return SourceFile.readFile(workbook.getRoot(), file);
        } catch (InvalidInputException unreadable) {
            return new SourceFile(FileOperations.toRelativePath(workbook.getRoot(), file), "");
        }
    }

    /** Returns the student source directories of {@code module} and its dependencies. */
    public List<Path> getStudentDirectories(CourseModule module) {
        return workbook.getModulesWithDependencies(module).stream()
                .map(dependency -> dependency.getDirectory().resolve(CourseModule.MAIN_SOURCE_PATH))
                .toList();
    }

    /** Whether each of {@code files} exists on disk with the same text. */
    public boolean matchesStudentFiles(List<SourceFile> files) {
        try {
            return files.stream().allMatch(file -> readSource(file.path(), "").equals(file));
        } catch (InvalidInputException missingOrUnreadable) {
            return false;
        }
    }

    /** Saves the current student files as the starters of {@code module}, if it has no other source of starters. */
    public void saveAsStarters(CourseModule module) {
        if (!canReset(module)) {
            readStudentFiles(module)
                    .forEach(file -> FileOperations.writeAtomically(
                            getSavedStarterDirectory().resolve(file.path()), file.text()));
        }
    }

    /** Whether {@code module} has original or saved starters. */
    public boolean canReset(CourseModule module) {
        return hasOriginalStarters(module)
                || Files.isDirectory(getSavedStarterDirectory().resolve(module.name()));
    }

    /** Whether the starters of {@code module} come from the reference solution or from a hand-out. */
    public boolean hasOriginalStarters(CourseModule module) {
        return hasReference(module) || HandoutModule.findForModule(module).isPresent();
    }

    private List<SourceFile> readSavedStarters(CourseModule module) {
        return canReset(module)
                ? SourceFile.readAll(
                        getSavedStarterDirectory(), getSavedStarterDirectory().resolve(module.name()))
                : readStudentFiles(module);
    }

    private Path getSavedStarterDirectory() {
        return workbook.resolveStatePath("starters");
    }

    private SourceFile readSource(String path, String missingFileAdvice) {
        Path file = workbook.getRoot().resolve(path);
        if (!Files.isRegularFile(file)) {
            throw new InvalidInputException(path + " is missing" + missingFileAdvice);
        }
        return SourceFile.readFile(workbook.getRoot(), file);
    }

    public void requireReference(CourseModule module) {
        if (!hasReference(module)) {
            throw new InvalidInputException(
                    "this command requires the reference solution of module " + module.getNumber()
                            + (HandoutModule.isHandout(workbook.getRoot())
                                    ? ", which your instructor has not released"
                                    : ", and this copy has no solutions/" + module.name()));
        }
    }

    /** Rejects a hand-out, whose released solutions have no markers and no answer variants. */
    public void requireInstructorCopy() {
        if (HandoutModule.isHandout(workbook.getRoot())) {
            throw new InvalidInputException(
                    "this command requires the instructor's copy of the workbook, but this copy is a hand-out");
        }
    }
}
