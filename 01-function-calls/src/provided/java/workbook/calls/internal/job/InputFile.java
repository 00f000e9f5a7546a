package workbook.calls.internal.job;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import workbook.kit.InvalidInputException;

/** An input file and its attributes at submission. Immutable. */
public record InputFile(Path path, BasicFileAttributes attributes) implements SplittableFile {
    static InputFile of(Path path) throws IOException {
        return new InputFile(path, Files.readAttributes(path, BasicFileAttributes.class));
    }

    @Override
    public String getName() {
        return path.toString();
    }

    @Override
    public String getQualifiedName() {
        return "file:" + path.toAbsolutePath().normalize().toUri().getPath();
    }

    @Override
    public long size() {
        return attributes.size();
    }

    @Override
    public InputStream open(long offset) throws IOException {
        // Unlike a channel, this stream is not closed by an interrupt. Its skip is one seek.
        InputStream in = Files.newInputStream(path);
        var _ = in.skip(offset);
        return in;
    }

    @Override
    public Optional<String> findChange() throws IOException {
        BasicFileAttributes current;
        try {
            current = of(path).attributes();
        } catch (NoSuchFileException _) {
            return Optional.of("was deleted or moved while the job ran");
        }
        if (current.size() != size()) {
            return Optional.of(String.format(
                    Locale.ROOT,
                    "was modified while the job ran (%,d bytes at submission, %,d now)",
                    size(),
                    current.size()));
        }
        if (!current.lastModifiedTime().equals(attributes.lastModifiedTime())) {
            return Optional.of("was modified while the job ran (same size, different modification time)");
        }
        // Windows has no file key, and Unix reuses the key of a deleted file, so the creation time is compared too.
        if (!Objects.equals(current.fileKey(), attributes.fileKey())
                || !current.creationTime().equals(attributes.creationTime())) {
            return Optional.of("was replaced by another file while the job ran");
        }
        return Optional.empty();
    }

    InvalidInputException createError(String problem) {
        return new InvalidInputException("input file " + path + " " + problem);
    }
}
