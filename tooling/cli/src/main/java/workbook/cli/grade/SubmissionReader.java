package workbook.cli.grade;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import workbook.cli.files.FileOperations;
import workbook.cli.files.InMemoryFileTree;
import workbook.cli.source.SourceFile;
import workbook.kit.InvalidInputException;
import workbook.kit.storage.FileErrors;

/** Reads one submission into memory and enforces its size limits. Extracts nothing to disk. Single-use. */
final class SubmissionReader {
    /** Separates the name of a zip in a directory from the name of one of its entries. */
    static final String ZIP_SEPARATOR = "!/";

    private static final long MEGABYTE = 1 << 20;
    private static final long MAX_ZIP_BYTES = 1024 * MEGABYTE;
    private static final long MAX_FILE_BYTES = MEGABYTE;
    private static final long MAX_TOTAL_BYTES = 32 * MEGABYTE;
    private static final int MAX_JAVA_FILES = 10_000;
    private static final int MAX_ENTRIES = 200_000;

    private static final Pattern PATH_TRAVERSAL = Pattern.compile("^/|^[A-Za-z]:|(^|/)\\.\\.(/|$)");
    private static final Pattern METADATA = Pattern.compile("(^|/)(\\._|(\\.git|\\.workbook|__MACOSX)/)");
    private static final Pattern HIDDEN = Pattern.compile("(^|/)\\.[^/]");
    private static final Pattern JAVA_FILE = Pattern.compile("(?i)\\.java\\z");
    private static final Pattern RENAMED_JAVA_FILE = Pattern.compile("(?i)\\.java[.~](?!starter\\z)[^/]*\\z");
    private static final Pattern ARCHIVE = Pattern.compile("(?i)\\.(zip|jar|rar|7z|tar|tgz|gz|bz2|xz|zst)\\z");
    private static final String UNOPENED_ARCHIVE = "archives in a submission are not opened, except a directory's only"
            + " zip (if these are different students' work, unpack them and pass each to grade)";

    private final SortedMap<String, String> contentsByPath = new TreeMap<>();
    private final IgnoredFiles ignored;
    private long bytesRead;
    private int entryCount;

    SubmissionReader(IgnoredFiles ignored) {
        this.ignored = ignored;
    }

    SortedMap<String, String> readSubmission(Path submission) {
        try {
            if (Files.isDirectory(submission)) {
                readDirectory(submission.toRealPath());
            } else if (!Files.isRegularFile(submission)) {
                throw new InvalidInputException("it is not a directory, a zip or a .java file");
            } else if (isJavaFile(FileOperations.getFileName(submission))) {
                readContent(FileOperations.getFileName(submission), Files.newInputStream(submission));
            } else {
                readZip(submission, "");
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new InvalidInputException(describeFailure(submission, e), e);
        }
        return contentsByPath;
    }

    static boolean isJavaFile(String name) {
        return JAVA_FILE.matcher(name).find();
    }

    private static String describeFailure(Path file, Exception failure) {
        if (failure instanceof ZipException && !InMemoryFileTree.isZipName(file)) {
            return "it is not a directory, a zip or a .java file";
        }
        String cause =
                failure instanceof IOException ioError ? FileErrors.formatFailure(ioError) : failure.getMessage();
        return "it cannot be read" + (InMemoryFileTree.isZipName(file) ? " as a zip" : "") + " (" + cause + ")";
    }

    /** Reads {@code directory} without following symbolic links, which could point to the reference solution. */
    private void readDirectory(Path directory) throws IOException {
        List<Path> zips = new ArrayList<>();
        Files.walkFileTree(directory, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path subdirectory, BasicFileAttributes attributes) {
                countEntry();
                return METADATA.matcher(FileOperations.toRelativePath(directory, subdirectory) + "/")
                                .find()
                        ? FileVisitResult.SKIP_SUBTREE
                        : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                countEntry();
                String name = FileOperations.toRelativePath(directory, file);
                if (!attributes.isRegularFile()) {
                    ignored.add(name, "links and special files are not read");
                } else if (InMemoryFileTree.isZipName(file) && !isHiddenOrMetadata(name)) {
                    zips.add(file);
                } else {
                    readEntry(name, () -> Files.newInputStream(file));
                }
                return FileVisitResult.CONTINUE;
            }
        });
        // Learning management systems export one directory per student, with the uploaded zip inside.
        if (zips.size() == 1) {
            readInnerZip(zips.getFirst(), FileOperations.toRelativePath(directory, zips.getFirst()));
        } else {
            zips.forEach(zip -> ignored.add(FileOperations.toRelativePath(directory, zip), UNOPENED_ARCHIVE));
        }
    }

    /** A zip that cannot be read does not invalidate the files next to it. */
    private void readInnerZip(Path file, String name) {
        String prefix = name + ZIP_SEPARATOR;
        try {
            readZip(file, prefix);
        } catch (IOException | IllegalArgumentException | InvalidInputException e) {
            contentsByPath.keySet().removeIf(path -> path.startsWith(prefix));
            ignored.add(
                    name,
                    e instanceof InvalidInputException ? String.valueOf(e.getMessage()) : describeFailure(file, e));
        }
    }

    /** Entry names without the UTF-8 flag may have any encoding. Latin-1 decodes any bytes and preserves ASCII. */
    private void readZip(Path file, String prefix) throws IOException {
        checkSizeLimit(Files.size(file), MAX_ZIP_BYTES, "it is larger than");
        try (ZipFile zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1)) {
            long uncompressedBytes = 0;
            for (Enumeration<? extends ZipEntry> zipEntries = zip.entries(); zipEntries.hasMoreElements(); ) {
                ZipEntry entry = zipEntries.nextElement();
                countEntry();
                String name = entry.getName().replace('\\', '/');
                if (!name.equals("/") && PATH_TRAVERSAL.matcher(name).find()) {
                    throw new InvalidInputException("its entry " + name + " has a path outside the archive root");
                }
                uncompressedBytes += Math.clamp(entry.getSize(), 0, MAX_ZIP_BYTES + 1);
                checkSizeLimit(uncompressedBytes, MAX_ZIP_BYTES, "its uncompressed size exceeds");
                readEntry(prefix + name, () -> zip.getInputStream(entry));
            }
        }
    }

    /** Reads a Java file or a manifest. Records any other file that may contain source code as ignored. */
    private void readEntry(String name, FileOperations.IoOperation<InputStream> opener) throws IOException {
        if (METADATA.matcher(name).find()) {
            return;
        }
        boolean isHidden = HIDDEN.matcher(name).find();
        if (isJavaFile(name) && isHidden) {
            ignored.add(name, "hidden files are not read");
        } else if (isJavaFile(name) || (("/" + name).endsWith("/" + SubmissionArchive.MANIFEST_FILE) && !isHidden)) {
            readContent(name, opener.run());
        } else if (ARCHIVE.matcher(name).find()) {
            ignored.add(name, UNOPENED_ARCHIVE);
        } else if (RENAMED_JAVA_FILE.matcher(name).find()) {
            ignored.add(name, "only a file whose name ends in .java is read");
        }
    }

    private static boolean isHiddenOrMetadata(String name) {
        return HIDDEN.matcher(name).find() || METADATA.matcher(name).find();
    }

    /** Enforces the limits on the bytes actually read, because a zip entry's declared size may be false. */
    private void readContent(String name, InputStream content) throws IOException {
        try (content) {
            byte[] bytes = content.readNBytes((int) MAX_FILE_BYTES + 1);
            bytesRead += bytes.length;
            checkSizeLimit(bytes.length, MAX_FILE_BYTES, "its file " + name + " is larger than");
            checkSizeLimit(bytesRead, MAX_TOTAL_BYTES, "the total size of its Java files exceeds");
            if (contentsByPath.size() == MAX_JAVA_FILES) {
                throw new InvalidInputException("it has more than " + MAX_JAVA_FILES + " Java files");
            }
            contentsByPath.put(name, SourceFile.decode(bytes));
        }
    }

    private void countEntry() {
        if (++entryCount > MAX_ENTRIES) {
            throw new InvalidInputException("it has more than " + MAX_ENTRIES + " entries");
        }
    }

    private static void checkSizeLimit(long bytes, long maxBytes, String messagePrefix) {
        if (bytes > maxBytes) {
            throw new InvalidInputException(messagePrefix + " " + maxBytes / MEGABYTE + " MB");
        }
    }
}
