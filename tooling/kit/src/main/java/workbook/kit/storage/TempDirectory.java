package workbook.kit.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A temporary directory that is cleaned up even if its process is killed. The process locks a hidden file in it, and
 * the operating system releases that lock when the process terminates. Creating a temporary directory deletes the
 * unlocked ones with the same parent and prefix. Thread-safe.
 */
public final class TempDirectory implements Closeable {
    private static final String LOCK_FILE_NAME = ".workbook-lock";

    /**
     * The locks held by this process, by directory name. Their files must not be opened again: on Linux and macOS,
     * closing any descriptor of a file releases all of the process's locks on it.
     */
    private static final Map<String, FileChannel> HELD_LOCKS = new ConcurrentHashMap<>();

    private final Path path;

    private TempDirectory(Path path) {
        this.path = path;
    }

    /** Creates a temporary directory in {@code java.io.tmpdir}. */
    public static TempDirectory create() throws IOException {
        Path parent = Path.of(System.getProperty("java.io.tmpdir"));
        try {
            return createIn(parent, "workbook-");
        } catch (IOException e) {
            throw FileErrors.wrapFailure("create a temporary directory in " + parent, e);
        }
    }

    /** Creates a staging directory next to {@code target}, for an atomic rename. Creates missing parents. */
    public static TempDirectory createSibling(Path target) throws IOException {
        return createIn(Directories.createDirectories(target.toAbsolutePath().resolveSibling("")), ".workbook-draft-");
    }

    /** Creates a directory in {@code parent} named with {@code prefix}, and deletes abandoned ones with that prefix. */
    public static synchronized TempDirectory createIn(Path parent, String prefix) throws IOException {
        Path directory;
        do {
            directory = parent.resolve(
                    prefix + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        } while (!tryCreateAndLock(directory));
        try (DirectoryStream<Path> others =
                Files.newDirectoryStream(parent, other -> getFileName(other).startsWith(prefix))) {
            for (Path other : others) {
                removeIfAbandoned(other, directory);
            }
        } catch (IOException | DirectoryIteratorException ignored) {
            // Deleting abandoned directories is best-effort.
        }
        return new TempDirectory(directory);
    }

    public Path getPath() {
        return path;
    }

    /** Returns a storage in this directory. Its {@link Storage#create} recreates the directory if it was deleted. */
    public Storage asStorage() {
        return new DirectoryStorage(path, this::recreateIfDeleted);
    }

    /** Restores the directory with its permissions and its lock, unless {@link #close} has been called. */
    private void recreateIfDeleted() throws IOException {
        if (Files.exists(path)) {
            return;
        }
        synchronized (TempDirectory.class) {
            FileChannel staleLock = HELD_LOCKS.get(getFileName(path));
            while (staleLock != null && Files.notExists(path)) {
                staleLock.close();
                Directories.createDirectories(path.toAbsolutePath().resolveSibling(""));
                tryCreateAndLock(path);
            }
        }
    }

    /** Deletes the directory. If that fails, it is treated as abandoned and deleted later. */
    @Override
    public void close() throws IOException {
        synchronized (TempDirectory.class) {
            FileChannel lock = HELD_LOCKS.remove(getFileName(path));
            if (lock != null) {
                deleteDirectory(path, lock);
            }
        }
    }

    /** Returns false if another process treated the new directory as abandoned before it could be locked. */
    private static boolean tryCreateAndLock(Path directory) throws IOException {
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectory(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } else {
            Files.createDirectory(directory);
        }
        FileChannel lock;
        try {
            lock = FileChannel.open(directory.resolve(LOCK_FILE_NAME), CREATE_NEW, WRITE);
        } catch (IOException e) {
            Files.deleteIfExists(directory);
            throw e;
        }
        try {
            if (lock.tryLock() == null || Files.notExists(directory.resolve(LOCK_FILE_NAME))) {
                lock.close();
                return false;
            }
        } catch (IOException locksUnsupported) {
            // Some network file systems do not support locks. A directory without a lock file is never treated as
            // abandoned.
            Files.delete(directory.resolve(LOCK_FILE_NAME));
        }
        HELD_LOCKS.put(getFileName(directory), lock);
        return true;
    }

    private static void removeIfAbandoned(Path directory, Path ownDirectory) {
        if (HELD_LOCKS.containsKey(getFileName(directory)) || !Files.isDirectory(directory, NOFOLLOW_LINKS)) {
            return;
        }
        try (FileChannel lock = FileChannel.open(directory.resolve(LOCK_FILE_NAME), WRITE, NOFOLLOW_LINKS)) {
            if (Files.getOwner(directory).equals(Files.getOwner(ownDirectory)) && lock.tryLock() != null) {
                deleteDirectory(directory, lock);
            }
        } catch (IOException ignored) {
            // The directory has no lock file, belongs to another user, or was deleted concurrently.
        }
    }

    /** Deletes the lock file last, so that another process can complete an interrupted deletion. */
    private static void deleteDirectory(Path directory, FileChannel lock) throws IOException {
        try (lock) {
            Directories.deleteEntries(directory, entry -> !getFileName(entry).equals(LOCK_FILE_NAME));
            Files.deleteIfExists(directory.resolve(LOCK_FILE_NAME));
        }
        Files.deleteIfExists(directory);
    }

    private static String getFileName(Path path) {
        return String.valueOf(path.getFileName());
    }
}
