package workbook.cli.grade;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files of one submission that are not graded, by reason. Not thread-safe. */
final class IgnoredFiles {
    /** A checkout has hundreds of files in these directories, so a long list is replaced by the directory's name. */
    private static final Pattern BULK_DIRECTORY =
            Pattern.compile("(^|/)(src/(provided|demo|test)|tooling|integrations|target|solutions|\\.[^/]+)/");

    private static final int MAX_LISTED_FILES_PER_DIRECTORY = 3;

    private final Map<String, List<String>> pathsByReason = new LinkedHashMap<>();

    void add(String path, String reason) {
        pathsByReason.computeIfAbsent(reason, _ -> new ArrayList<>()).add(path);
    }

    /** Returns one line for each reason. */
    List<String> formatNotes() {
        return pathsByReason.entrySet().stream()
                .map(entry -> "ignored, because " + entry.getKey() + ": " + formatPaths(entry.getValue()))
                .toList();
    }

    private static String formatPaths(List<String> paths) {
        Map<String, List<String>> groups = paths.stream()
                .sorted()
                .collect(Collectors.groupingBy(IgnoredFiles::getGroupKey, TreeMap::new, Collectors.toList()));
        return groups.entrySet().stream()
                .flatMap(group -> group.getValue().size() > MAX_LISTED_FILES_PER_DIRECTORY
                        ? Stream.of(group.getKey() + " (" + group.getValue().size() + " files)")
                        : group.getValue().stream())
                .collect(Collectors.joining(", "));
    }

    private static String getGroupKey(String path) {
        Matcher directory = BULK_DIRECTORY.matcher(path);
        return directory.find() ? path.substring(0, directory.end()) : path;
    }
}
