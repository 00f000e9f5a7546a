package workbook.cli.source;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;
import workbook.cli.files.InMemoryFileTree;

/**
 * The digests of one module's files in every hand-out that was unpacked into this copy. Each hand-out has a manifest of
 * {@code DIGEST PATH} lines that is named by its own digest, so unpacking adds a manifest and replaces none. Unlike
 * {@code .workbook/}, the manifests are under version control, so a clone has them. Immutable.
 */
public final class HandoutHistory {
    private static final String MANIFEST_SUFFIX = ".txt";

    private final Path root;
    private final Map<String, Set<String>> digestsByPath = new TreeMap<>();

    /** Reads all manifests of {@code module}. */
    public HandoutHistory(CourseModule module) {
        this.root = module.root();
        FileOperations.findFiles(getManifestDirectory(module), MANIFEST_SUFFIX).stream()
                .flatMap(manifest -> FileOperations.readText(manifest).lines())
                .map(line -> line.split(" ", 2))
                .filter(fields -> fields.length == 2)
                .forEach(fields -> digestsByPath
                        .computeIfAbsent(fields[1], _ -> new TreeSet<>())
                        .add(fields[0]));
    }

    /** Adds the manifest of {@code contentByPath}, whose keys are relative to the workbook's root, to {@code tree}. */
    public static void addManifest(
            InMemoryFileTree tree, CourseModule module, SortedMap<String, byte[]> contentByPath) {
        String manifest = contentByPath.entrySet().stream()
                .map(file -> computeDigest(file.getValue()) + " " + file.getKey() + "\n")
                .collect(Collectors.joining());
        String name = new ContentHasher().update(manifest).toHexDigest() + MANIFEST_SUFFIX;
        tree.addFile(getManifestDirectory(module).resolve(name), manifest);
    }

    /** Whether the file at {@code path} exists, with the content that some hand-out had for it. */
    public boolean isUnmodified(String path) {
        Path file = root.resolve(path);
        return Files.isRegularFile(file) && getDigests(path).contains(computeDigest(FileOperations.readBytes(file)));
    }

    /** Whether some hand-out had a file at {@code path}. */
    public boolean contains(String path) {
        return digestsByPath.containsKey(path);
    }

    /** Whether two hand-outs had different content for {@code path}. */
    public boolean hasMultipleVersions(String path) {
        return getDigests(path).size() > 1;
    }

    /** Returns the paths for which {@link #isUnmodified} holds. */
    public List<String> findUnmodifiedPaths() {
        return digestsByPath.keySet().stream().filter(this::isUnmodified).toList();
    }

    private Set<String> getDigests(String path) {
        return digestsByPath.getOrDefault(path, Set.of());
    }

    private static String computeDigest(byte[] content) {
        return new ContentHasher().update(content).toHexDigest();
    }

    private static Path getManifestDirectory(CourseModule module) {
        return module.root()
                .resolve(HandoutModule.DIRECTORY)
                .resolve(module.name())
                .resolve("manifests/v1");
    }
}
