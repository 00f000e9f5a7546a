package workbook.kit.storage;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Creates and deletes directories. */
public final class Directories {
    private Directories() {}

    /** Like {@link Files#createDirectories}, but on every JDK accepts a link to a directory, such as macOS's /tmp. */
    public static Path createDirectories(Path directory) throws IOException {
        return Files.isDirectory(directory) ? directory : Files.createDirectories(directory);
    }

    /** Deletes {@code path} recursively, if it exists. Symbolic links are deleted, not followed. */
    public static void deleteTree(Path path) throws IOException {
        deleteEntries(path, entry -> true);
        Files.deleteIfExists(path);
    }

    static void deleteEntries(Path directory, DirectoryStream.Filter<Path> filter) throws IOException {
        if (!Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, filter)) {
            for (Path entry : entries) {
                deleteTree(entry);
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
    }
}
