package workbook.cli.grade;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;
import workbook.cli.files.FileOperations;
import workbook.kit.InvalidInputException;

/**
 * A submitted directory, zip or Java file.
 *
 * @param name the name that identifies the submission in reports
 */
public record SubmissionSource(String name, Path path) {
    /** Names each submission by its file name, or by its full path if that file name is not unique. */
    public static List<SubmissionSource> fromPaths(List<Path> paths) {
        Map<String, Long> countsByName = paths.stream()
                .distinct()
                .collect(Collectors.groupingBy(SubmissionSource::getFileName, Collectors.counting()));
        return paths.stream()
                .distinct()
                .map(path -> {
                    if (!Files.exists(path)) {
                        throw new InvalidInputException("the submission " + path + " does not exist");
                    }
                    boolean unique = countsByName.getOrDefault(getFileName(path), 0L) == 1;
                    return new SubmissionSource(unique ? getFileName(path) : path.toString(), path);
                })
                .toList();
    }

    /** Returns {@code name} without its extension. This is the student id of a submission without a manifest. */
    String getBaseName() {
        return name.replaceFirst("(?i)\\.(zip|java)$", "");
    }

    /**
     * Returns the contents of the Java files and manifests, keyed by their paths in the submission.
     *
     * @param ignored receives the archives and Java files that are not read
     * @throws InvalidInputException if the submission is unreadable or exceeds a limit
     */
    SortedMap<String, String> readFiles(IgnoredFiles ignored) {
        return new SubmissionReader(ignored).readSubmission(path);
    }

    private static String getFileName(Path path) {
        return FileOperations.getFileName(path.toAbsolutePath().normalize());
    }
}
