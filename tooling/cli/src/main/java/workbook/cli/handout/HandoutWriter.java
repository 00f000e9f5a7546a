package workbook.cli.handout;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.TestFiles;
import workbook.cli.files.FileOperations;
import workbook.cli.files.InMemoryFileTree;
import workbook.cli.files.Template;
import workbook.cli.files.Toml;
import workbook.cli.integration.IntegrationProject;
import workbook.cli.source.HandoutHistory;
import workbook.cli.source.HandoutModule;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;
import workbook.kit.InvalidInputException;

/**
 * Writes a hand-out. It copies only listed paths and regenerates the starters, so no other file of the instructor's copy
 * is included. Not thread-safe.
 */
public final class HandoutWriter {
    private static final String README = "README.md";

    /** Only a hand-out has this file, so a zip with it is one that may be replaced. */
    private static final String MARKER_FILE = HandoutModule.DIRECTORY + "/README.txt";

    private static final List<String> COPIED_PATHS = List.of("LICENSE", "docs", ".mvn", ".gitattributes", ".gitignore");
    private static final Pattern POM_MODULE = Pattern.compile("(?m)^ *<module>([^<]+)</module>\n");

    private final Workbook workbook;
    private final Path root;
    private final HandoutSelection selection;
    private final SourceVariants variants;
    private final InMemoryFileTree tree;

    public HandoutWriter(Workbook workbook, HandoutSelection selection) {
        this.workbook = workbook;
        this.root = workbook.getRoot();
        this.selection = selection;
        this.variants = new SourceVariants(workbook);
        this.tree = new InMemoryFileTree(root);
    }

    /** Writes a directory or zip at {@code target}, which may be an earlier hand-out, unless it would leak an answer. */
    public void writeHandout(Path target, Consumer<String> progress) {
        if (InMemoryFileTree.isZipName(target)) {
            InMemoryFileTree.requireReplaceable(target, MARKER_FILE, "a hand-out");
        } else if (Files.isRegularFile(target)
                || !(FileOperations.listDirectory(target).isEmpty() || HandoutModule.isHandout(target))) {
            throw new InvalidInputException(target + " exists and is not a hand-out; choose another name");
        }
        CliDistribution.addFilesTo(tree, workbook);
        COPIED_PATHS.forEach(name -> tree.addFromDisk(root.resolve(name)));
        // The example exercise on this page includes its answer.
        tree.removeFile(root.resolve("docs/instructors.md"));
        addBuildFiles();
        tree.addFile(root.resolve(README), Template.renderResource(HandoutWriter.class, README, Map.of()));
        tree.addFile(
                root.resolve(MARKER_FILE),
                "The starters and recordings that ./workbook uses. Your work is not kept here.\n");
        RunConfigurations.addConfigurationsTo(tree, root, selection.getAssignedExercises(workbook));
        DemoRecorder recorder = new DemoRecorder(workbook, progress);
        for (CourseModule module : selection.modules()) {
            addModule(module);
            recorder.addRecordingsTo(tree, module);
        }
        tree.writeTo(target, new LeakCheck(workbook, selection)::inspectHandout);
    }

    /** Adds the root POM without the omitted modules, and the sources of the tooling and the integrations. */
    private void addBuildFiles() {
        List<String> sources = new ArrayList<>();
        String pom = POM_MODULE
                .matcher(FileOperations.readText(root.resolve("pom.xml")))
                .replaceAll(line -> {
                    Path directory = root.resolve(line.group(1));
                    if (directory.startsWith(root.resolve("tooling"))) {
                        tree.addFromDisk(directory.resolve("pom.xml"));
                        sources.addAll(tree.addFromDisk(directory.resolve("src/main")));
                        return "$0";
                    }
                    return selection.modules().stream()
                                    .map(CourseModule::getDirectory)
                                    .anyMatch(directory::equals)
                            ? "$0"
                            : "";
                });
        tree.addFile(root.resolve("pom.xml"), pom);
        Path integrations = root.resolve(IntegrationProject.DIRECTORY);
        tree.addFromDisk(integrations.resolve("pom.xml"));
        for (Path integration : FileOperations.listDirectory(integrations)) {
            tree.addFromDisk(integration.resolve("pom.xml"));
            sources.addAll(tree.addFromDisk(integration.resolve("src/main")));
        }
        tree.addFile(root.resolve(HandoutModule.TOOLING_LIST), String.join("\n", sources) + "\n");
    }

    private void addModule(CourseModule module) {
        tree.addFromDisk(module.getDirectory().resolve("pom.xml"));
        tree.addFromDisk(module.getLessonFile());
        tree.addFromDisk(module.getDirectory().resolve("examples"));
        tree.addFile(
                module.getCatalogueFile(),
                Toml.formatWithTruncatedLists(root, module.getCatalogueFile(), "hints", selection.hintCount()));
        tree.addFile(
                module.getDirectory().resolve(CourseModule.MAIN_SOURCE_PATH).resolve("README.txt"),
                Template.renderResource(HandoutWriter.class, "your-files.txt", Map.of()));
        List<String> providedFiles = new ArrayList<>();
        module.getReadOnlyDirectories().forEach(directory -> providedFiles.addAll(tree.addFromDisk(directory)));
        for (Path userTest : TestFiles.findUserTests(workbook, module)) {
            tree.removeFile(userTest);
            providedFiles.remove(FileOperations.toRelativePath(root, userTest));
        }

        SortedMap<String, byte[]> contentByPath = new TreeMap<>();
        providedFiles.forEach(path -> contentByPath.put(path, FileOperations.readBytes(root.resolve(path))));
        HandoutModule handoutModule = new HandoutModule(module);
        List<String> presolvedIds = new ArrayList<>();
        for (ExerciseSpec exercise : workbook.getExercises(module)) {
            List<SourceFile> initialFiles = variants.getStarter(exercise);
            if (selection.isPresolved(exercise)) {
                initialFiles = variants.renderSolution(exercise);
                presolvedIds.add(exercise.id());
            }
            initialFiles.forEach(file -> tree.addFile(handoutModule.resolveStarterFile(file.path()), file.text()));
            initialFiles.forEach(
                    file -> contentByPath.put(file.path(), file.text().getBytes(StandardCharsets.UTF_8)));
            if (selection.released().contains(module)) {
                variants.renderSolution(exercise)
                        .forEach(file -> tree.addFile(root.resolve("solutions").resolve(file.path()), file.text()));
            }
        }
        tree.addFile(handoutModule.getManifestFile(), new HandoutModule.Manifest(presolvedIds, providedFiles).toToml());
        HandoutHistory.addManifest(tree, module, contentByPath);
    }
}
