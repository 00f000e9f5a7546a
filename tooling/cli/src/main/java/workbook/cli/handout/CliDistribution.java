package workbook.cli.handout;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;
import workbook.cli.files.InMemoryFileTree;
import workbook.cli.upgrade.RenameTable;
import workbook.kit.InvalidInputException;

/** Adds the built CLI to a file tree: the launcher scripts, and the jars in {@code tooling/lib}. */
final class CliDistribution {
    private CliDistribution() {}

    static void addFilesTo(InMemoryFileTree tree, Workbook workbook) {
        Path root = workbook.getRoot();
        List.of("workbook", "workbook.cmd", "tooling/java.options", RenameTable.FILE)
                .forEach(file -> tree.addFromDisk(root.resolve(file)));
        Path libDirectory = root.resolve("tooling/lib");
        Path buildsDirectory =
                Files.exists(libDirectory.resolve("current")) ? libDirectory : workbook.resolveStatePath("tool");
        if (!Files.exists(buildsDirectory.resolve("current"))) {
            throw new InvalidInputException(
                    "the CLI's jars have not been built; run this command through the workbook launcher");
        }
        List<Path> jars = FileOperations.findFiles(
                buildsDirectory.resolve(FileOperations.readText(buildsDirectory.resolve("current"))
                        .strip()),
                ".jar");
        // Name the directory by content hash, so that unpacking over an older hand-out never mixes two builds' jars.
        ContentHasher hasher = new ContentHasher();
        jars.forEach(jar -> hasher.update(FileOperations.readBytes(jar)));
        String buildId = hasher.toHexDigest();
        jars.forEach(jar -> tree.addFile(
                libDirectory.resolve(buildId).resolve(FileOperations.getFileName(jar)), FileOperations.readBytes(jar)));
        tree.addFile(libDirectory.resolve("current"), buildId + "\n");
    }
}
