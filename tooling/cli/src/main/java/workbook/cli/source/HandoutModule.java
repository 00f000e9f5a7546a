package workbook.cli.source;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.files.FileOperations;
import workbook.cli.files.Toml;
import workbook.kit.InvalidInputException;

/**
 * The starters, recordings and manifest that a hand-out contains for one module. It never contains the student's files,
 * so unpacking it over a student's copy cannot replace them.
 */
public record HandoutModule(CourseModule module) {
    /** A copy is a hand-out if it has this directory. The kit's POM tests for it too. */
    public static final String DIRECTORY = "tooling/handout";

    /** Lists the hand-out's sources of the tooling and the integrations, one path on each line. */
    public static final String TOOLING_LIST = DIRECTORY + "/tooling.txt";

    private static final int FORMAT_VERSION = 1;

    /** Not .java, so that no IDE offers a starter for editing. */
    private static final String STARTER_SUFFIX = ".starter";

    @JsonIgnoreProperties(ignoreUnknown = true)
    private record ManifestTable(
            Integer format, @JsonProperty("filled-in") List<String> presolvedIds, List<String> files) {}

    /**
     * The contents of one module in a hand-out.
     *
     * @param presolvedIds the exercises whose starter is their solution
     * @param files the provided code and the tests, relative to the workbook's root
     */
    public record Manifest(List<String> presolvedIds, List<String> files) {
        public static Manifest readFile(Path root, Path file) {
            ManifestTable table = Toml.readFile(root, file, ManifestTable.class);
            if (table.format() != FORMAT_VERSION) {
                throw new InvalidInputException(FileOperations.toRelativePath(root, file)
                        + ": it was written by another version of the workbook; unpack the whole hand-out again");
            }
            return new Manifest(table.presolvedIds(), table.files());
        }

        public String toToml() {
            return "format = " + FORMAT_VERSION + "\nfilled-in = " + formatArray(presolvedIds) + "\nfiles = "
                    + formatArray(files) + "\n";
        }

        private static String formatArray(List<String> values) {
            return values.stream()
                    .map(text -> "  " + Toml.quoteString(text) + ",\n")
                    .collect(Collectors.joining("", "[\n", "]"));
        }
    }

    public static boolean isHandout(Path root) {
        return Files.isDirectory(root.resolve(DIRECTORY));
    }

    public static Optional<HandoutModule> findForModule(CourseModule module) {
        return Optional.of(new HandoutModule(module))
                .filter(handoutModule -> Files.exists(handoutModule.getManifestFile()));
    }

    public Path getManifestFile() {
        return getDirectory().resolve("contents.toml");
    }

    public Manifest readManifest() {
        return Manifest.readFile(module.root(), getManifestFile());
    }

    /** Returns the output of the module's demo, recorded on the reference. */
    public DemoRecording getTranscript() {
        return new DemoRecording(getDirectory().resolve("demo.txt"));
    }

    /** Returns the trace of the module's default visualization, recorded on the reference. */
    public DemoRecording getTraceRecording() {
        return new DemoRecording(getDirectory().resolve("scene.jsonl"));
    }

    /** Returns the path of the starter for the student's {@code file}. */
    public Path resolveStarterFile(String file) {
        return module.root().resolve(DIRECTORY).resolve(file + STARTER_SUFFIX);
    }

    /** Returns the student's files that have a starter here, relative to the workbook's root. */
    public List<String> listStudentFiles() {
        return FileOperations.findFiles(getDirectory(), STARTER_SUFFIX).stream()
                .map(starter -> FileOperations.toRelativePath(module.root().resolve(DIRECTORY), starter))
                .map(path -> path.substring(0, path.length() - STARTER_SUFFIX.length()))
                .toList();
    }

    List<SourceFile> readStarter(ExerciseSpec exercise) {
        return exercise.files().stream()
                .map(file -> new SourceFile(file, FileOperations.readText(resolveStarterFile(file))))
                .toList();
    }

    private Path getDirectory() {
        return module.root().resolve(DIRECTORY).resolve(module.name());
    }
}
