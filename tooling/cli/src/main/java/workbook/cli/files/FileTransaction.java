package workbook.cli.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import workbook.kit.storage.Directories;
import workbook.kit.storage.FileMoves;

/**
 * Changes several files, and rolls back if one change fails. On Windows that happens when another program, such as
 * Excel, has the file open. Not thread-safe.
 */
public final class FileTransaction {
    private final List<Path> temporaryFiles = new ArrayList<>();
    private final Deque<FileOperations.IoOperation<?>> undoLog = new ArrayDeque<>();

    private FileTransaction() {}

    /**
     * Deletes {@code deletions}, then replaces each file of {@code writes} atomically, in iteration order.
     *
     * @throws UncheckedIOException naming the file that could not be changed, after the rollback
     */
    public static void commit(List<Path> deletions, Map<Path, byte[]> writes) {
        ShutdownGuard.runGuarded(() -> {
            new FileTransaction().apply(deletions, writes);
            return writes;
        });
    }

    private void apply(List<Path> deletions, Map<Path, byte[]> writes) {
        try {
            Map<Path, Path> stagedFiles = new LinkedHashMap<>();
            writes.forEach((file, bytes) -> stagedFiles.put(
                    file, FileOperations.runWrite(file, () -> Files.write(allocateTemporaryPath(file), bytes))));
            deletions.forEach(file -> FileOperations.runWrite(file, () -> delete(file)));
            int remainingCount = stagedFiles.size();
            for (Map.Entry<Path, Path> staged : stagedFiles.entrySet()) {
                boolean isLast = --remainingCount == 0;
                FileOperations.runWrite(staged.getKey(), () -> replace(staged.getKey(), staged.getValue(), isLast));
            }
        } catch (UncheckedIOException failure) {
            rollBack(failure);
            throw failure;
        } finally {
            temporaryFiles.forEach(file -> file.toFile().delete());
        }
    }

    private Path delete(Path file) throws IOException {
        Path backup = FileMoves.move(file, allocateTemporaryPath(file), ATOMIC_MOVE);
        undoLog.push(() -> restore(backup, file));
        return file;
    }

    /** The last replacement needs no backup, because nothing can fail after it. */
    private Path replace(Path file, Path stagedFile, boolean isLast) throws IOException {
        FileOperations.IoOperation<?> undo = () -> Files.deleteIfExists(file);
        if (!isLast && Files.exists(file, NOFOLLOW_LINKS)) {
            // A copy, not a rename, so that a concurrent reader never finds the file missing.
            Path backup = Files.copy(file, allocateTemporaryPath(file), COPY_ATTRIBUTES, NOFOLLOW_LINKS);
            undo = () -> restore(backup, file);
        }
        FileMoves.move(stagedFile, file, ATOMIC_MOVE);
        undoLog.push(undo);
        return file;
    }

    /** Keeps {@code backup} on disk if the rename fails. */
    private Path restore(Path backup, Path file) throws IOException {
        temporaryFiles.remove(backup);
        return FileMoves.move(backup, file, ATOMIC_MOVE);
    }

    private void rollBack(UncheckedIOException failure) {
        for (FileOperations.IoOperation<?> undo : undoLog) {
            try {
                undo.run();
            } catch (IOException e) {
                failure.addSuppressed(e);
            }
        }
    }

    private Path allocateTemporaryPath(Path sibling) throws IOException {
        String name = "." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp";
        Path file = Directories.createDirectories(sibling.toAbsolutePath().resolveSibling(""))
                .resolve(name);
        temporaryFiles.add(file);
        return file;
    }
}
