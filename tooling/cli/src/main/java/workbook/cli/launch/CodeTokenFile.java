package workbook.cli.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import workbook.cli.files.FileOperations;
import workbook.kit.InvalidInputException;
import workbook.kit.net.JoinToken;
import workbook.kit.storage.Directories;

/**
 * The file with the code token, a secret whose holder may run code on a worker that has {@code --allow-code}. On
 * Windows it inherits the access rights of its directory. Thread-safe; a file lock serializes processes.
 */
public record CodeTokenFile(Path path) {
    /** A peer can test guesses against a MAC offline, so a token must be as long as a generated one. */
    private static final int MIN_TOKEN_LENGTH = 32;

    private static final Set<PosixFilePermission> OWNER_PERMISSIONS = PosixFilePermissions.fromString("rwx------");

    /** Returns the file in the home directory, because a workbook's directory may be shared or handed in. */
    public static CodeTokenFile ofCurrentUser() {
        return new CodeTokenFile(Path.of(System.getProperty("user.home"), ".workbook-code-token"));
    }

    /** Writes a random token, unless the file has content. */
    public void createIfAbsent() {
        FileAttribute<?>[] attributes = isPosix()
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                }
                : new FileAttribute<?>[0];
        synchronized (CodeTokenFile.class) {
            if (path.toFile().length() == 0) {
                FileOperations.runWrite(path, () -> writeTokenIfEmpty(attributes));
            }
        }
    }

    /**
     * Returns the token.
     *
     * @throws InvalidInputException if the file is unreadable, is accessible to other users, or has a short token
     */
    public String readToken() {
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new InvalidInputException("the code token file " + path + " is missing or unreadable");
        }
        String token = FileOperations.readText(path).strip();
        if (isPosix()
                && !OWNER_PERMISSIONS.containsAll(
                        FileOperations.runUnchecked(() -> Files.getPosixFilePermissions(path)))) {
            throw new InvalidInputException(
                    "other users can access the code token in " + path + ". Restrict the file with chmod 600");
        }
        if (token.length() < MIN_TOKEN_LENGTH) {
            throw new InvalidInputException(
                    "the code token in " + path + " must have at least " + MIN_TOKEN_LENGTH + " characters");
        }
        return token;
    }

    private Path writeTokenIfEmpty(FileAttribute<?>[] attributes) throws IOException {
        Directories.createDirectories(path.toAbsolutePath().resolveSibling(""));
        try (FileChannel channel = FileChannel.open(path, Set.of(CREATE, WRITE), attributes)) {
            channel.lock();
            if (channel.size() == 0) {
                channel.write(US_ASCII.encode(JoinToken.generateToken() + "\n"));
            }
        }
        return path;
    }

    private boolean isPosix() {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
