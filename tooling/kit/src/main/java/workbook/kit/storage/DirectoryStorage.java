package workbook.kit.storage;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;

/** A {@link Storage} backed by one directory. Thread-safe. */
public final class DirectoryStorage implements Storage {
    private static final int BUFFER_BYTES = 64 << 10;

    /** Runs before {@link #create} opens a file. */
    @FunctionalInterface
    interface CreateHook {
        void run() throws IOException;
    }

    private final Path directory;
    private final CreateHook beforeCreate;

    /** Creates a storage in {@code directory}, after calling {@link #prepareDirectory}. */
    public DirectoryStorage(Path directory) {
        this(directory, () -> {});
    }

    DirectoryStorage(Path directory, CreateHook beforeCreate) {
        this.directory = prepareDirectory(directory);
        this.beforeCreate = beforeCreate;
    }

    /**
     * Creates {@code directory} if it does not exist, and returns it.
     *
     * @throws InvalidInputException if it cannot be created or is not writable
     */
    public static Path prepareDirectory(Path directory) {
        String messagePrefix = "cannot store files in " + TerminalText.escapeLine(directory.toString()) + ": ";
        try {
            Directories.createDirectories(directory);
        } catch (FileAlreadyExistsException e) {
            throw new InvalidInputException(messagePrefix + "it is not a directory", e);
        } catch (IOException e) {
            throw new InvalidInputException(messagePrefix + FileErrors.formatReason(e), e);
        }
        if (!Files.isWritable(directory)) {
            throw new InvalidInputException(messagePrefix + "the directory is read-only");
        }
        return directory;
    }

    @Override
    public OutputStream create(String name) throws IOException {
        Path file = resolveFile(name);
        beforeCreate.run();
        OutputStream unbuffered = new FilterOutputStream(Files.newOutputStream(file)) {
            // The JDK's exception for a failed write, such as "No space left on device", has no path.
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    out.write(bytes, offset, length);
                } catch (IOException e) {
                    throw FileErrors.wrapFailure("write " + file, e);
                }
            }
        };
        return new BufferedOutputStream(unbuffered, BUFFER_BYTES);
    }

    @Override
    public InputStream open(String name, long offset) throws IOException {
        if (offset < 0) {
            throw new IOException("Negative offset " + offset);
        }
        FileChannel channel = FileChannel.open(resolveFile(name));
        try {
            return Channels.newInputStream(channel.position(Math.min(offset, channel.size())));
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    @Override
    public void append(String name, byte[] bytes) throws IOException {
        Path file = resolveFile(name);
        boolean isNew = Files.notExists(file);
        writeDurably(file, bytes, APPEND);
        if (isNew) {
            syncDirectory();
        }
    }

    @Override
    public void replace(String name, byte[] bytes) throws IOException {
        Path file = resolveFile(name);
        // Valid names never start with a dot, so a temporary file left by a crash is not listed, and is overwritten
        // later.
        Path tempFile = directory.resolve("." + name + ".draft");
        writeDurably(tempFile, bytes, TRUNCATE_EXISTING);
        FileMoves.move(tempFile, file, ATOMIC_MOVE);
        syncDirectory();
    }

    @Override
    public long size(String name) throws IOException {
        return Files.size(resolveFile(name));
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(resolveFile(name));
    }

    @Override
    public List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> file.getFileName().toString())
                    .filter(FileNames::isAllowed)
                    .sorted()
                    .toList();
        }
    }

    private Path resolveFile(String name) throws IOException {
        return directory.resolve(FileNames.requireAllowed(name));
    }

    private static void writeDurably(Path file, byte[] bytes, OpenOption mode) throws IOException {
        try (FileChannel channel = FileChannel.open(file, CREATE, WRITE, mode)) {
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            while (buffer.hasRemaining()) {
                channel.write(buffer);
            }
            channel.force(true);
        }
    }

    /** Makes new directory entries durable. Skipped on Windows, which cannot open a directory as a channel. */
    private void syncDirectory() throws IOException {
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(directory)) {
                channel.force(true);
            }
        }
    }
}
