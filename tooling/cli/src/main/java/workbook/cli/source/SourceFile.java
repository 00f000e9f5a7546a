package workbook.cli.source;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.cli.files.FileOperations;
import workbook.kit.InvalidInputException;

/**
 * The text of one Java file.
 *
 * @param path the file's path relative to the workbook root
 */
public record SourceFile(String path, String text) {
    private static final Pattern SOURCE_ROOT = Pattern.compile("/src/\\w+/java/");
    private static final String EXTENSION = ".java";

    /** Decodes UTF-8 as Maven's compiler does: malformed bytes become U+FFFD, which is harmless in a comment. */
    public static String decode(byte[] bytes) {
        return FileOperations.normalizeText(new String(bytes, StandardCharsets.UTF_8));
    }

    /** Whether {@code text} has the keyword {@code package} in UTF-16. Used only to explain why it cannot compile. */
    public static boolean isUtf16(String text) {
        return text.contains("p\0a\0c\0k\0a\0g\0e");
    }

    public static SourceFile readFile(Path root, Path file) {
        String text = decode(FileOperations.readBytes(file));
        if (isUtf16(text)) {
            throw new InvalidInputException(file + " is not UTF-8. Save it as UTF-8");
        }
        return new SourceFile(FileOperations.toRelativePath(root, file), text);
    }

    public static List<SourceFile> readAll(Path root, Path directory) {
        return FileOperations.findFiles(directory, EXTENSION).stream()
                .map(file -> readFile(root, file))
                .toList();
    }

    /** Returns the qualified class name that {@code path} implies. */
    public String getClassName() {
        Matcher root = SOURCE_ROOT.matcher(path);
        int end = path.length() - (path.endsWith(EXTENSION) ? EXTENSION.length() : 0);
        return path.substring(root.find() ? root.end() : 0, end).replace('/', '.');
    }

    /** Returns the package name that {@code path} implies. */
    public String getPackageName() {
        String className = getClassName();
        return className.substring(0, Math.max(0, className.lastIndexOf('.')));
    }
}
