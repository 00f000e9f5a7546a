package workbook.cli.upgrade;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;
import workbook.cli.files.FileTransaction;
import workbook.cli.source.SourceFile;
import workbook.kit.InvalidInputException;

/** Upgrades the student's files on disk. Not thread-safe. */
public final class WorkspaceUpgrade {
    /**
     * The outcome of an upgrade that changed something.
     *
     * @param writtenFiles the paths that were written, relative to the workbook's root
     * @param backup the directory that holds each replaced or removed file
     */
    public record Result(List<String> writtenFiles, Path backup) {}

    private final Workbook workbook;
    private final Upgrader upgrader;

    public WorkspaceUpgrade(Workbook workbook) {
        this.workbook = workbook;
        this.upgrader = new Upgrader(workbook);
    }

    /** Throws {@link InvalidInputException} if a file uses old names, which a check would report as compile errors. */
    public void requireUpgradedFiles() {
        List<SourceFile> outdated = upgrader.findOutdatedFiles(readFiles(_ -> {}));
        if (!outdated.isEmpty()) {
            throw new InvalidInputException(outdated.getFirst().path()
                    + " uses the names of an earlier release of the workbook. Run ./workbook upgrade");
        }
    }

    /**
     * Rewrites the files that use old names, after a backup. Returns an empty result if there are none.
     *
     * @param onUnreadable receives the error for each file that is skipped because it cannot be read
     */
    public Optional<Result> upgradeFiles(Consumer<InvalidInputException> onUnreadable) {
        return workbook.runWithLock(() -> {
            List<SourceFile> before = readFiles(onUnreadable);
            List<SourceFile> after = List.copyOf(upgrader.upgradeFiles(before).values());
            List<SourceFile> replaced =
                    before.stream().filter(file -> !after.contains(file)).toList();
            List<SourceFile> written =
                    after.stream().filter(file -> !before.contains(file)).toList();
            if (replaced.isEmpty()) {
                return Optional.empty();
            }
            Path backups = workbook.resolveStatePath("backups/v1/upgrade");
            Path backup = backups.resolve(String.format(
                    Locale.ROOT, "%06d", FileOperations.listDirectory(backups).size() + 1));
            FileOperations.writeAllAtomically(toContents(backup, replaced));
            List<Path> vacatedPaths = replaced.stream()
                    .filter(file ->
                            after.stream().noneMatch(other -> other.path().equals(file.path())))
                    .map(file -> workbook.getRoot().resolve(file.path()))
                    .toList();
            FileTransaction.commit(vacatedPaths, toContents(workbook.getRoot(), written));
            return Optional.of(new Result(written.stream().map(SourceFile::path).toList(), backup));
        });
    }

    /** Returns the files in {@code backup}, upgraded if they use old names, by their paths in the workbook. */
    public Map<Path, byte[]> readBackup(ExerciseSpec exercise, Path backup) {
        String sourceRoot = exercise.module().name() + "/" + CourseModule.MAIN_SOURCE_PATH + "/";
        List<SourceFile> saved = FileOperations.findFiles(backup, ".java").stream()
                .map(file -> readFile(sourceRoot + FileOperations.toRelativePath(backup, file), file))
                .toList();
        if (upgrader.findOutdatedFiles(saved).isEmpty()) {
            return toContents(workbook.getRoot(), saved);
        }
        // The student's other classes are needed to resolve the calls in the saved files.
        Stream<SourceFile> others =
                readFiles(_ -> {}).stream().filter(file -> !exercise.files().contains(file.path()));
        Map<SourceFile, SourceFile> upgraded =
                upgrader.upgradeFiles(Stream.concat(saved.stream(), others).toList());
        return toContents(
                workbook.getRoot(),
                saved.stream().map(file -> upgraded.getOrDefault(file, file)).toList());
    }

    private List<SourceFile> readFiles(Consumer<InvalidInputException> onUnreadable) {
        List<SourceFile> files = new ArrayList<>();
        for (CourseModule module : workbook.getModules()) {
            for (Path file :
                    FileOperations.findFiles(module.getDirectory().resolve(CourseModule.MAIN_SOURCE_PATH), ".java")) {
                try {
                    files.add(readFile(FileOperations.toRelativePath(workbook.getRoot(), file), file));
                } catch (InvalidInputException unreadable) {
                    onUnreadable.accept(unreadable);
                }
            }
        }
        return files;
    }

    /** Reads one character for each byte, so that every byte outside a renamed name is written back unchanged. */
    private static SourceFile readFile(String path, Path file) {
        return new SourceFile(path, new String(FileOperations.readBytes(file), StandardCharsets.ISO_8859_1));
    }

    private static Map<Path, byte[]> toContents(Path directory, List<SourceFile> files) {
        return files.stream()
                .collect(Collectors.toMap(
                        file -> directory.resolve(file.path()),
                        file -> file.text().getBytes(StandardCharsets.ISO_8859_1)));
    }
}
