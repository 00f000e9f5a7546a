package workbook.cli.student;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;
import workbook.cli.upgrade.WorkspaceUpgrade;
import workbook.kit.InvalidInputException;
import workbook.kit.storage.Directories;
import workbook.kit.storage.FileMoves;
import workbook.kit.storage.TempDirectory;

/**
 * Replaces an exercise's files. Each replacement first copies them byte for byte to a new numbered backup directory,
 * whose name ends in {@code -own} unless they equal the starter or the applied reference. Backups are never deleted.
 */
public final class StudentWorkspace {
    private static final String OWN_BACKUP_SUFFIX = "-own";

    private final Workbook workbook;
    private final SourceVariants variants;

    public StudentWorkspace(Workbook workbook) {
        this.workbook = workbook;
        this.variants = new SourceVariants(workbook);
    }

    /** Applies the reference solution and returns the backup directory. */
    public Path skipExercise(ExerciseSpec exercise) {
        Map<Path, byte[]> files = toFileContents(variants.renderSolution(exercise));
        files.put(getSkipMarkerFile(exercise), new byte[0]);
        return workbook.runWithLock(() -> replaceFiles(exercise, files));
    }

    /** Applies the starter and returns the backup directory. */
    public Path resetExercise(ExerciseSpec exercise) {
        List<SourceFile> starter = variants.getStarter(exercise);
        if (!variants.canReset(exercise.module())
                || starter.size() < exercise.files().size()) {
            throw new InvalidInputException(
                    "this workbook has no starter for " + exercise.id() + "; copy it from your original download");
        }
        return workbook.runWithLock(() -> replaceFiles(exercise, toFileContents(starter)));
    }

    /**
     * Restores the student's latest own version. Returns the new backup directory, or empty if the files already match.
     */
    public Optional<Path> restoreExercise(ExerciseSpec exercise) {
        return workbook.runWithLock(() -> {
            Path latestBackup = FileOperations.listDirectory(getBackupDirectory(exercise)).stream()
                    .filter(directory -> FileOperations.getFileName(directory).endsWith(OWN_BACKUP_SUFFIX))
                    .reduce((older, newer) -> newer)
                    .orElseThrow(() ->
                            new InvalidInputException("there is no backup of your own version of " + exercise.id()));
            Map<Path, byte[]> files = new WorkspaceUpgrade(workbook).readBackup(exercise, latestBackup);
            if (files.keySet().stream()
                    .allMatch(file ->
                            Files.exists(file) && Arrays.equals(files.get(file), FileOperations.readBytes(file)))) {
                Files.deleteIfExists(getSkipMarkerFile(exercise));
                return Optional.empty();
            }
            return Optional.of(replaceFiles(exercise, files));
        });
    }

    boolean isSkipped(ExerciseSpec exercise) {
        return Files.exists(getSkipMarkerFile(exercise));
    }

    /**
     * Deletes the skip marker if the files equal the starter. Checks under the lock, because {@code skip} may run
     * concurrently.
     */
    void clearSkipMarker(ExerciseSpec exercise) {
        if (isSkipped(exercise)) {
            workbook.runWithLock(() -> variants.matchesStudentFiles(variants.getStarter(exercise))
                    && Files.deleteIfExists(getSkipMarkerFile(exercise)));
        }
    }

    private Map<Path, byte[]> toFileContents(List<SourceFile> sources) {
        Map<Path, byte[]> files = new LinkedHashMap<>();
        sources.forEach(file ->
                files.put(workbook.getRoot().resolve(file.path()), file.text().getBytes(StandardCharsets.UTF_8)));
        return files;
    }

    /** Backs up and replaces the files. Deletes the skip marker unless {@code files} contains it. */
    private Path replaceFiles(ExerciseSpec exercise, Map<Path, byte[]> files) throws IOException {
        Path backup = createBackup(exercise);
        FileOperations.writeAllAtomically(files);
        if (!files.containsKey(getSkipMarkerFile(exercise))) {
            Files.deleteIfExists(getSkipMarkerFile(exercise));
        }
        return backup;
    }

    private Path createBackup(ExerciseSpec exercise) {
        List<String> files = exercise.files().stream()
                .filter(file -> Files.exists(workbook.getRoot().resolve(file)))
                .toList();
        boolean unmodified = files.isEmpty()
                || variants.matchesStudentFiles(variants.getStarter(exercise))
                || (isSkipped(exercise)
                        && variants.hasReference(exercise.module())
                        && variants.matchesStudentFiles(variants.renderSolution(exercise)));
        int lastNumber = FileOperations.listDirectory(getBackupDirectory(exercise)).stream()
                .map(FileOperations::getFileName)
                .filter(name -> name.matches("\\d{6}.*"))
                .mapToInt(name -> Integer.parseInt(name.substring(0, 6)))
                .max()
                .orElse(0);
        Path backup = getBackupDirectory(exercise)
                .resolve(String.format(Locale.ROOT, "%06d%s", lastNumber + 1, unmodified ? "" : OWN_BACKUP_SUFFIX));
        // Rename the directory only when it is complete, so that restore never reads a partial backup.
        return FileOperations.runWrite(backup, () -> {
            try (TempDirectory tempDirectory = TempDirectory.createSibling(backup)) {
                Path tempBackup = Files.createDirectory(tempDirectory.getPath().resolve("backup"));
                for (String file : files) {
                    Directories.createDirectories(
                            resolveBackupFile(tempBackup, file).resolveSibling(""));
                    Files.write(
                            resolveBackupFile(tempBackup, file),
                            FileOperations.readBytes(workbook.getRoot().resolve(file)));
                }
                return FileMoves.move(tempBackup, backup);
            }
        });
    }

    private static Path resolveBackupFile(Path backup, String file) {
        return backup.resolve(file.substring(file.indexOf("/java/") + "/java/".length()));
    }

    private Path getBackupDirectory(ExerciseSpec exercise) {
        return workbook.resolveStatePath("backups/v1").resolve(exercise.id());
    }

    private Path getSkipMarkerFile(ExerciseSpec exercise) {
        return workbook.resolveStatePath("borrowed").resolve(exercise.id());
    }
}
