package workbook.cli.grade;

import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.files.FileOperations;
import workbook.cli.files.FileTransaction;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.storage.FileErrors;

/** The output directory of {@code grade}. Not thread-safe. */
public final class GradeOutputDirectory {
    /** Lists the feedback files of the previous run. Its presence marks the directory as safe to overwrite. */
    private static final String MANIFEST_FILE = ".gradebook-v1";

    private static final int MAX_NAME_LENGTH = 60;

    private final Path directory;
    private final List<ExerciseSpec> exercises;
    private final long seed;

    /** Validates and marks {@code directory} immediately, so that an unusable one is rejected before grading starts. */
    public GradeOutputDirectory(Path directory, List<ExerciseSpec> exercises, long seed) {
        this.directory = directory.toAbsolutePath();
        this.exercises = exercises;
        this.seed = seed;
        if (!Files.exists(directory.resolve(MANIFEST_FILE))) {
            if (Files.isRegularFile(directory)
                    || !FileOperations.listDirectory(directory).isEmpty()) {
                throw new InvalidInputException(
                        directory + " exists and is not an earlier output of grade; choose another --output");
            }
            FileOperations.writeAtomically(this.directory.resolve(MANIFEST_FILE), "");
        }
    }

    /** Replaces all files of the previous run, or none if one of them cannot be replaced. */
    public void writeReports(List<SubmissionGrade> grades, boolean forGradescope) {
        Path feedbackDirectory = directory.resolve("feedback");
        List<String> previousFiles = FileOperations.readText(directory.resolve(MANIFEST_FILE))
                .lines()
                .toList();
        Map<Path, byte[]> files = new LinkedHashMap<>();
        BiConsumer<Path, String> addFile = (file, text) -> files.put(file, text.getBytes(StandardCharsets.UTF_8));
        // First, because it is the file most likely to be open in another program.
        addFile.accept(directory.resolve("grades.csv"), GradesCsv.formatCsv(exercises, grades));
        Set<String> usedNames = new HashSet<>();
        StringBuilder manifest = new StringBuilder();
        for (SubmissionGrade grade : grades) {
            String name = allocateFileName(grade.name(), usedNames);
            addFile.accept(feedbackDirectory.resolve(name), FeedbackFormatter.formatFeedback(grade));
            manifest.append(name).append('\n');
        }
        addFile.accept(directory.resolve(MANIFEST_FILE), manifest.toString());
        addFile.accept(directory.resolve("report.html"), HtmlGradeReport.renderHtml(exercises, grades, seed));
        if (forGradescope) {
            addFile.accept(directory.resolve("results.json"), GradescopeResults.toJson(grades.get(0)));
        }
        List<Path> obsoleteFiles = Stream.concat(
                        FileOperations.listDirectory(feedbackDirectory).stream()
                                .filter(file -> previousFiles.contains(FileOperations.getFileName(file))),
                        Stream.of(directory.resolve("results.json")).filter(Files::exists))
                // Compared as strings: on Windows, paths that differ only in case are equal.
                .filter(file -> files.keySet().stream().map(Path::toString).noneMatch(file.toString()::equals))
                .toList();
        try {
            FileTransaction.commit(obsoleteFiles, files);
        } catch (UncheckedIOException e) {
            throw new RunFailedException(
                    FileErrors.formatFailure(Objects.requireNonNull(e.getCause()))
                            + ". If another program has the file open, close it and grade again",
                    e);
        }
    }

    /** Returns a file name that is valid on every platform and unique in {@code usedNames}, ignoring case. */
    private static String allocateFileName(String submissionName, Set<String> usedNames) {
        int[] codePoints = submissionName
                .replaceAll("[^\\p{L}\\p{M}\\p{N} ._@-]|^\\.", "_")
                .codePoints()
                .limit(MAX_NAME_LENGTH)
                .toArray();
        String baseName = new String(codePoints, 0, codePoints.length);
        String name = baseName;
        for (int suffix = 2; !usedNames.add(name.toLowerCase(Locale.ROOT)); suffix++) {
            name = baseName + "-" + suffix;
        }
        return name + ".txt";
    }
}
