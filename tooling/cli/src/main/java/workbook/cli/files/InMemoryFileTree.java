package workbook.cli.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.ZipFile;
import workbook.kit.InvalidInputException;
import workbook.kit.storage.FileMoves;
import workbook.kit.storage.TempDirectory;

/**
 * In-memory files that can be written as a directory or a zip. A file that starts with {@code #!} is made executable.
 */
public final class InMemoryFileTree {
    private static final int ZIP_ENTRY_OVERHEAD_BYTES = 1024;

    private final Path root;
    private final SortedMap<String, byte[]> files = new TreeMap<>();

    /** Entry names are relative to {@code root}. */
    public InMemoryFileTree(Path root) {
        this.root = root;
    }

    public static boolean isZipName(Path path) {
        return FileOperations.getFileName(path).matches("(?is).*\\.zip");
    }

    /** Throws {@link InvalidInputException} if {@code zip} exists and is not a zip that contains {@code entry}. */
    public static void requireReplaceable(Path zip, String entry, String description) {
        if (Files.exists(zip) && !hasEntry(zip, entry)) {
            throw new InvalidInputException(zip + " exists and is not " + description + "; choose another name");
        }
    }

    public void addFile(Path file, byte[] bytes) {
        files.put(FileOperations.toRelativePath(root, file), bytes);
    }

    public void addFile(Path file, String text) {
        addFile(file, text.getBytes(StandardCharsets.UTF_8));
    }

    public void removeFile(Path file) {
        files.remove(FileOperations.toRelativePath(root, file));
    }

    /**
     * Adds the file {@code path}, or all non-hidden files below it, and returns their entry names. It need not exist.
     */
    public List<String> addFromDisk(Path path) {
        List<Path> found = Files.isRegularFile(path) ? List.of(path) : FileOperations.findFiles(path, "");
        found.forEach(file -> addFile(file, FileOperations.readBytes(file)));
        return found.stream()
                .map(file -> FileOperations.toRelativePath(root, file))
                .toList();
    }

    /**
     * Writes a temporary copy, passes it to {@code validator}, and then moves it to {@code target}. The output is a zip
     * if {@code target} ends in {@code .zip}. An existing directory keeps its other files.
     */
    public void writeTo(Path target, Consumer<Path> validator) {
        Path absoluteTarget = target.toAbsolutePath().normalize();
        ShutdownGuard.runGuarded(() -> FileOperations.runWrite(target, () -> {
            try (TempDirectory tempDirectory = TempDirectory.createSibling(absoluteTarget)) {
                Path tempPath = tempDirectory.getPath().resolve(FileOperations.getFileName(absoluteTarget));
                if (isZipName(absoluteTarget)) {
                    writeZip(tempPath);
                } else {
                    try {
                        writeDirectory(tempPath);
                    } catch (UncheckedIOException e) {
                        throw e.getCause();
                    }
                }
                ShutdownGuard.throwIfShuttingDown();
                validator.accept(tempPath);
                ShutdownGuard.throwIfShuttingDown();
                if (Files.isDirectory(absoluteTarget)) {
                    writeDirectory(absoluteTarget);
                    return absoluteTarget;
                }
                return FileMoves.move(tempPath, absoluteTarget, StandardCopyOption.ATOMIC_MOVE);
            }
        }));
    }

    private void writeZip(Path path) throws IOException {
        // The JDK's zip file system prints a stack trace per entry on a full disk, so check the space first.
        if (FileOperations.hasInsufficientSpace(
                path.resolveSibling(""),
                files.values().stream()
                        .mapToLong(bytes -> bytes.length + ZIP_ENTRY_OVERHEAD_BYTES)
                        .sum())) {
            throw new IOException("no space left on device");
        }
        try (FileSystem zip =
                FileSystems.newFileSystem(path, Map.of("create", true, "enablePosixFileAttributes", true))) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                ShutdownGuard.throwIfShuttingDown();
                Path entry = zip.getPath("/", file.getKey());
                Files.createDirectories(entry.getParent());
                Files.write(entry, file.getValue());
                if (isScript(file.getValue())) {
                    Files.setPosixFilePermissions(entry, PosixFilePermissions.fromString("rwxr-xr-x"));
                }
            }
        }
    }

    private void writeDirectory(Path directory) {
        Map<Path, byte[]> filesByPath = new LinkedHashMap<>();
        files.forEach((name, bytes) -> filesByPath.put(directory.resolve(name), bytes));
        FileOperations.writeAllAtomically(filesByPath);
        filesByPath.forEach((file, bytes) -> {
            if (isScript(bytes)) {
                file.toFile().setExecutable(true, false);
            }
        });
    }

    private static boolean isScript(byte[] bytes) {
        return bytes.length > 1 && bytes[0] == '#' && bytes[1] == '!';
    }

    private static boolean hasEntry(Path path, String entry) {
        try (ZipFile zip = new ZipFile(path.toFile())) {
            return zip.getEntry(entry) != null;
        } catch (IOException _) {
            return false;
        }
    }
}
