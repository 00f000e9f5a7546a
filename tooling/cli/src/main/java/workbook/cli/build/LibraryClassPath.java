package workbook.cli.build;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;

/** The command's own class path, which supplies the kit, the testkit and the libraries to the modules. */
public final class LibraryClassPath {
    /** The {@code java} executable of the current JVM. */
    public static final String JAVA_EXECUTABLE =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    public static final List<Path> ENTRIES = Stream.of(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> Path.of(entry).toAbsolutePath())
            .toList();

    /** A hash that changes when any library changes. */
    public static final String CONTENT_HASH = computeContentHash();

    private static final Map<String, Boolean> CLASS_LOOKUP_CACHE = new ConcurrentHashMap<>();

    private LibraryClassPath() {}

    static boolean containsClass(String binaryName) {
        return CLASS_LOOKUP_CACHE.computeIfAbsent(
                binaryName, name -> ClassLoader.getSystemResource(name.replace('.', '/') + ".class") != null);
    }

    private static String computeContentHash() {
        ContentHasher hasher = new ContentHasher();
        for (Path jar : ENTRIES.stream().sorted().toList()) {
            hasher.update(FileOperations.getFileName(jar));
            // The other jars have their versions in their names.
            if (FileOperations.getFileName(jar).matches("(kit|testkit|dashboard)-.*\\.jar")) {
                hasher.update(FileOperations.runUnchecked(() -> Files.readAllBytes(jar)));
            }
        }
        return hasher.toHexDigest();
    }
}
