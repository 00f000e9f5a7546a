package workbook.rdd.internal;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import workbook.calls.internal.job.SplittableFile;
import workbook.kit.InvalidInputException;
import workbook.rdd.spi.ApplicationFiles;

/** Interprets paths as Hadoop does: with a scheme, and for input with commas and globs. Stateless. */
final class PathPatterns {
    private static final Pattern SCHEME = Pattern.compile("(\\w{2,})://");

    /** On Windows, the slash before a drive letter belongs to the scheme. */
    private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//(?=/))?(/(?=[A-Za-z]:))?");

    private static final Pattern INNERMOST_GROUP = Pattern.compile("(?<!\\\\)\\{([^{}]*)}");

    private PathPatterns() {}

    /** Returns {@code path} without {@code file:}. Throws {@link InvalidInputException} for another file system. */
    static String removeScheme(String path) {
        String localPath = FILE_SCHEME.matcher(path).replaceFirst("");
        if (SCHEME.matcher(localPath).lookingAt()) {
            throw new InvalidInputException("the path " + path + " is not a local file. Use --on spark for it");
        }
        if (localPath.isEmpty()) {
            throw new InvalidInputException("an input or output path is empty");
        }
        return localPath;
    }

    /** Returns the files of each comma-separated element of {@code paths}, each of which must match one. */
    static List<SplittableFile> listFiles(ApplicationFiles fileSystem, String paths) throws IOException {
        List<SplittableFile> files = new ArrayList<>();
        for (String path : splitOutsideBraces(paths)) {
            int previousCount = files.size();
            // Hadoop negates a character class with ^ or !, and the JDK only with !.
            String glob = removeScheme(path).replace(File.separatorChar, '/').replace("[^", "[!");
            try {
                for (String alternative : expandBraces(glob)) {
                    files.addAll(fileSystem.listFiles(alternative));
                }
            } catch (PatternSyntaxException e) {
                throw new InvalidInputException("the input " + path + " is not a valid glob: " + e.getDescription(), e);
            }
            if (files.size() == previousCount) {
                throw new InvalidInputException("the input " + path + " does not exist, or has no file to read "
                        + "(names that start with _ or a dot are skipped)");
            }
        }
        return files;
    }

    private static List<String> splitOutsideBraces(String paths) {
        List<String> elements = new ArrayList<>();
        int start = 0;
        int depth = 0;
        for (int index = 0; index < paths.length(); index++) {
            char character = paths.charAt(index);
            depth += character == '{' ? 1 : character == '}' ? -1 : 0;
            if (character == ',' && depth <= 0) {
                elements.add(paths.substring(start, index));
                start = index + 1;
            }
        }
        elements.add(paths.substring(start));
        return elements;
    }

    private static List<String> expandBraces(String glob) {
        Matcher group = INNERMOST_GROUP.matcher(glob);
        if (!group.find()) {
            return List.of(glob);
        }
        List<String> expanded = new ArrayList<>();
        for (String alternative : group.group(1).split(",", -1)) {
            expanded.addAll(expandBraces(glob.substring(0, group.start()) + alternative + glob.substring(group.end())));
        }
        return expanded.stream().distinct().toList();
    }
}
