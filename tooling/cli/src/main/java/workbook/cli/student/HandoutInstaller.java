package workbook.cli.student;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;
import workbook.cli.source.HandoutHistory;
import workbook.cli.source.HandoutModule;

/**
 * Updates a student's copy from the hand-out that was last unpacked over it. It stores a copy of each starter that it
 * installs, and so can distinguish an unedited old starter from a file that holds work. A git clone lacks those
 * copies, so {@link HandoutHistory} is consulted too. Not thread-safe.
 */
public final class HandoutInstaller {
    private final Workbook workbook;
    private final Path root;
    private final Consumer<String> notifier;

    public HandoutInstaller(Workbook workbook, Consumer<String> notifier) {
        this.workbook = workbook;
        this.root = workbook.getRoot();
        this.notifier = notifier;
    }

    /** Withdraws outdated files and installs the starters. Does nothing in a copy that is not a hand-out. */
    public void installHandout() {
        List<HandoutModule> handouts = workbook.getModules().stream()
                .flatMap(module -> HandoutModule.findForModule(module).stream())
                .toList();
        withdrawOutdatedFiles(handouts);
        for (HandoutModule handout : handouts) {
            HandoutHistory history = new HandoutHistory(handout.module());
            handout.listStudentFiles().forEach(file -> installStarter(file, handout.resolveStarterFile(file), history));
        }
    }

    /** Each list of contents is compared with its installed copy, so the work is done once for each hand-out. */
    private void withdrawOutdatedFiles(List<HandoutModule> handouts) {
        WithdrawnFiles withdrawn = new WithdrawnFiles(workbook);
        Map<Path, byte[]> installedLists = new HashMap<>();
        Path toolingList = root.resolve(HandoutModule.TOOLING_LIST);
        Path installedToolingList = resolveInstalledCopy(HandoutModule.TOOLING_LIST);
        if (Files.exists(toolingList) && !hasSameContent(installedToolingList, toolingList)) {
            withdrawn.addToolingSources(
                    FileOperations.readText(toolingList).lines().collect(Collectors.toSet()));
            installedLists.put(installedToolingList, FileOperations.readBytes(toolingList));
        }
        for (HandoutModule handout : handouts) {
            Path installedCopy = resolveInstalledCopy(handout.module().name() + "/contents.toml");
            if (!hasSameContent(installedCopy, handout.getManifestFile())) {
                List<String> previousPaths = Files.exists(installedCopy)
                        ? HandoutModule.Manifest.readFile(root, installedCopy).files()
                        : List.of();
                withdrawn.addProvidedFiles(handout, new HandoutHistory(handout.module()), previousPaths);
                withdrawn.addExerciseFiles(handout);
                installedLists.put(installedCopy, FileOperations.readBytes(handout.getManifestFile()));
            }
        }
        withdrawn.moveToBackup(notifier);
        installedLists.forEach(FileOperations::writeAtomically);
    }

    private void installStarter(String file, Path starter, HandoutHistory history) {
        Path studentFile = root.resolve(file);
        Path installedCopy = resolveInstalledCopy(file);
        boolean starterUnchanged = hasSameContent(installedCopy, starter);
        boolean outdated = !starterUnchanged && !hasSameContent(studentFile, starter);
        if (!Files.exists(studentFile)
                || (outdated && (hasSameContent(installedCopy, studentFile) || history.isUnmodified(file)))) {
            FileOperations.writeAtomically(studentFile, FileOperations.readBytes(starter));
        } else if (outdated && (Files.exists(installedCopy) || history.hasMultipleVersions(file))) {
            notifier.accept("The starter of " + file + " has changed. Your file is unchanged; the new starter is "
                    + FileOperations.toRelativePath(root, starter));
        }
        if (!starterUnchanged) {
            FileOperations.writeAtomically(installedCopy, FileOperations.readBytes(starter));
        }
    }

    private Path resolveInstalledCopy(String file) {
        return workbook.resolveStatePath("delivered").resolve(file + ".copy");
    }

    static boolean hasSameContent(Path optionalFile, Path file) {
        return Files.exists(optionalFile)
                && Arrays.equals(FileOperations.readBytes(optionalFile), FileOperations.readBytes(file));
    }
}
