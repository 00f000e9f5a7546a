package workbook.cli.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import workbook.kit.InvalidInputException;
import workbook.kit.storage.Directories;
import workbook.kit.storage.FileErrors;

/** File utilities that throw {@link UncheckedIOException}, which the command reports as one error line. */
public final class FileOperations {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    @FunctionalInterface
    public interface IoOperation<T> {
        T run() throws IOException;
    }

    private FileOperations() {}

    public static <T> T runUnchecked(IoOperation<T> operation) {
        try {
            return operation.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static byte[] readBytes(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw createReadError(file, e);
        }
    }

    /** Removes a byte-order mark and converts CRLF and CR to LF. */
    public static String normalizeText(String text) {
        return (text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text)
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    /** Reads {@code file} as UTF-8 and applies {@link #normalizeText}. */
    public static String readText(Path file) {
        try {
            return normalizeText(Files.readString(file));
        } catch (CharacterCodingException e) {
            throw new InvalidInputException(file + " is not UTF-8. Save it as UTF-8", e);
        } catch (IOException e) {
            throw createReadError(file, e);
        }
    }

    public static void writeAtomically(Path file, String text) {
        writeAtomically(file, text.getBytes(StandardCharsets.UTF_8));
    }

    public static void writeAtomically(Path file, byte[] bytes) {
        writeAllAtomically(Map.of(file, bytes));
    }

    /** Writes all of {@code files} or, after an I/O error or Ctrl-C, none. */
    public static void writeAllAtomically(Map<Path, byte[]> files) {
        FileTransaction.commit(List.of(), files);
    }

    /** Runs {@code operation} and reports an I/O error as a failure to write {@code target}, not a temporary file. */
    public static <T> T runWrite(Path target, IoOperation<T> operation) {
        try {
            return operation.run();
        } catch (IOException e) {
            throw new UncheckedIOException(FileErrors.wrapFailure("write " + target, e));
        }
    }

    /** Throws {@link InvalidInputException} if {@code target} cannot be created, so that a command can fail early. */
    public static void requireCreatable(Path target) {
        Path nearest = findNearestExisting(target.toAbsolutePath().normalize().resolveSibling(""));
        if (!isWritableDirectory(nearest)) {
            throw new InvalidInputException("the output " + target + " cannot be created: " + nearest
                    + (Files.isDirectory(nearest) ? " is not writable" : " is not a directory"));
        }
    }

    /** Returns {@code path} if it exists, or else its nearest existing ancestor. */
    public static Path findNearestExisting(Path path) {
        Path parent = path.getParent();
        return parent == null || Files.exists(path, LinkOption.NOFOLLOW_LINKS) ? path : findNearestExisting(parent);
    }

    public static boolean isWritableDirectory(Path path) {
        return Files.isDirectory(path) && Files.isWritable(path);
    }

    /** Returns whether the file system of {@code directory} is known to have fewer than {@code bytes} free. */
    public static boolean hasInsufficientSpace(Path directory, long bytes) {
        return directory.toFile().getTotalSpace() > 0 && directory.toFile().getUsableSpace() < bytes;
    }

    private static RuntimeException createReadError(Path file, IOException failure) {
        IOException wrapped = FileErrors.wrapFailure("read " + file, failure);
        return failure instanceof AccessDeniedException
                ? new InvalidInputException(String.valueOf(wrapped.getMessage()), failure)
                : new UncheckedIOException(wrapped);
    }

    /** Returns the sorted entries of {@code directory}, or an empty list if it does not exist. */
    public static List<Path> listDirectory(Path directory) {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the sorted files below {@code directory} that end in {@code suffix}, excluding hidden files. */
    public static List<Path> findFiles(Path directory, String suffix) {
        return listDirectory(directory).stream()
                .filter(entry -> !getFileName(entry).startsWith("."))
                .flatMap(entry -> Files.isDirectory(entry) ? findFiles(entry, suffix).stream() : Stream.of(entry))
                .filter(file -> getFileName(file).endsWith(suffix))
                .toList();
    }

    /** Deletes {@code path} recursively, without following symbolic links. */
    public static void deleteTree(Path path) {
        runUnchecked(() -> {
            Directories.deleteTree(path);
            return path;
        });
    }

    public static String getFileName(Path path) {
        return String.valueOf(path.getFileName());
    }

    /** Returns {@code file} relative to {@code directory}, with forward slashes on every platform. */
    public static String toRelativePath(Path directory, Path file) {
        return directory.relativize(file).toString().replace('\\', '/');
    }
}
