package workbook.cli.student;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;
import workbook.cli.files.FileTransaction;
import workbook.cli.source.HandoutHistory;
import workbook.cli.source.HandoutModule;
import workbook.cli.source.SourceFile;
import workbook.cli.upgrade.RenameTable;
import workbook.kit.Plural;

/**
 * Collects the files of earlier hand-outs that the latest one lacks, and moves them to a backup. Unpacking deletes
 * nothing, and such files may no longer compile. Not thread-safe.
 */
final class WithdrawnFiles {
    private final Workbook workbook;
    private final Path root;
    private final NavigableSet<String> paths = new TreeSet<>();

    WithdrawnFiles(Workbook workbook) {
        this.workbook = workbook;
        this.root = workbook.getRoot();
    }

    /** Adds the sources of the tooling and the integrations that are not in {@code currentPaths}. */
    void addToolingSources(Set<String> currentPaths) {
        Stream<Path> projects = Stream.of("tooling", "integrations")
                .flatMap(name -> FileOperations.listDirectory(root.resolve(name)).stream());
        listFiles(Stream.concat(
                        projects.map(project -> project.resolve("src/main")), Stream.of(root.resolve("tooling/peers"))))
                .filter(path -> !currentPaths.contains(path))
                .forEach(paths::add);
    }

    /**
     * Adds the provided code and the tests that {@code handout} no longer lists.
     *
     * @param previousPaths what the last installed hand-out listed; empty in a git clone, which has no such record
     */
    void addProvidedFiles(HandoutModule handout, HandoutHistory history, List<String> previousPaths) {
        CourseModule module = handout.module();
        RenameTable renames = RenameTable.read(root);
        Set<String> currentPaths = Set.copyOf(handout.readManifest().files());
        Stream.of(
                        previousPaths.stream(),
                        history.findUnmodifiedPaths().stream()
                                .filter(path -> !path.contains("/" + CourseModule.MAIN_SOURCE_PATH + "/")),
                        listFiles(Stream.of(module.getProvidedSourceDirectory(), module.getProvidedResourceDirectory()))
                                .filter(path -> !history.contains(path)),
                        listFiles(Stream.of(module.getTestSourceDirectory()))
                                .filter(path -> renames.isOldType(new SourceFile(path, "").getClassName())))
                .flatMap(candidates -> candidates)
                .filter(path -> !currentPaths.contains(path))
                .forEach(paths::add);
    }

    /** Adds each starter and released reference that no exercise owns, and the student's copy if it is unedited. */
    void addExerciseFiles(HandoutModule handout) {
        Set<String> ownedPaths = workbook.getExercises(handout.module()).stream()
                .flatMap(exercise -> exercise.files().stream())
                .collect(Collectors.toSet());
        for (String path : handout.listStudentFiles()) {
            if (!ownedPaths.contains(path)) {
                Path starter = handout.resolveStarterFile(path);
                paths.addAll(List.of(FileOperations.toRelativePath(root, starter), "solutions/" + path));
                if (HandoutInstaller.hasSameContent(root.resolve(path), starter)) {
                    paths.add(path);
                }
            }
        }
    }

    /** Moves the collected files to a new backup, and passes a message to {@code notifier} if there are any. */
    void moveToBackup(Consumer<String> notifier) {
        paths.removeIf(path -> !Files.isRegularFile(root.resolve(path)));
        if (paths.isEmpty()) {
            return;
        }
        Path backup = workbook.resolveStatePath("backups/v1/withdrawn")
                .resolve(UUID.randomUUID().toString());
        Map<Path, byte[]> copies = new LinkedHashMap<>();
        paths.forEach(path -> copies.put(backup.resolve(path), FileOperations.readBytes(root.resolve(path))));
        FileOperations.writeAllAtomically(copies);
        FileTransaction.commit(paths.stream().map(root::resolve).toList(), Map.of());
        String others = paths.size() == 1 ? " is" : " and " + Plural.of(paths.size() - 1, "other file") + " are";
        notifier.accept(paths.first() + others + " no longer handed out. The backup is in "
                + FileOperations.toRelativePath(root, backup));
    }

    private Stream<String> listFiles(Stream<Path> directories) {
        return directories
                .flatMap(directory -> FileOperations.findFiles(directory, "").stream())
                .map(file -> FileOperations.toRelativePath(root, file));
    }
}
