package workbook.calls.internal.job;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Committer;
import workbook.kit.InvalidInputException;
import workbook.kit.storage.FileMoves;

/**
 * Publishes the output directory atomically. Part files are staged in a hidden directory on the output's file system,
 * so that one rename publishes them. {@link #close} aborts a job that was not committed. Thread-safe.
 */
public final class FileOutputCommitter implements Committer, Closeable {
    private final Path output;
    private final String partPrefix;
    private final int partCount;
    private final AttemptOutputDirectory staging;
    private final Path committedDirectory;

    private FileOutputCommitter(Path output, String partPrefix, int partCount, AttemptOutputDirectory staging) {
        this.output = output;
        this.partPrefix = partPrefix;
        this.partCount = partCount;
        this.staging = staging;
        this.committedDirectory = staging.resolve("committed");
    }

    /** Creates the staging directory for {@code partCount} part files, or throws {@link InvalidInputException}. */
    public static FileOutputCommitter open(Path output, int partCount) throws IOException {
        return open(output, "part-r-", partCount);
    }

    /** Like {@link #open(Path, int)}, but each part file's name is {@code partPrefix} and five digits. */
    public static FileOutputCommitter open(Path output, String partPrefix, int partCount) throws IOException {
        requireAbsent(output);
        // Missing parent directories are created only on commit, so that a failed job leaves none.
        Path existingAncestor = output.toAbsolutePath();
        while (!Files.exists(existingAncestor, LinkOption.NOFOLLOW_LINKS) && existingAncestor.getParent() != null) {
            existingAncestor = existingAncestor.getParent();
        }
        try {
            return new FileOutputCommitter(
                    output,
                    partPrefix,
                    partCount,
                    AttemptOutputDirectory.createIn(existingAncestor, ".workbook-staging-"));
        } catch (FileSystemException e) {
            String reason = Files.isDirectory(existingAncestor) ? " cannot be written to" : " is not a directory";
            throw new InvalidInputException(
                    "the output " + output + " cannot be created: " + existingAncestor + reason, e);
        }
    }

    static void requireAbsent(Path output) {
        if (Files.exists(output, LinkOption.NOFOLLOW_LINKS)) {
            throw new InvalidInputException(
                    "the output " + output + " already exists. Remove it, or name another --output");
        }
    }

    /** Creates the part file of {@code attempt}, which belongs to the last stage. */
    public OutputStream createPartFile(AttemptId attempt) throws IOException {
        return staging.createAttemptFile(attempt);
    }

    @Override
    public synchronized void commitAttempt(AttemptId attempt) throws IOException {
        staging.requireOpen();
        Files.createDirectories(committedDirectory);
        FileMoves.move(
                staging.getAttemptFile(attempt),
                getPartPath(attempt.task().index()),
                StandardCopyOption.REPLACE_EXISTING);
    }

    @Override
    public void abortAttempt(AttemptId attempt) throws IOException {
        staging.deleteAttemptFile(attempt);
    }

    @Override
    public synchronized void commitJob() throws IOException {
        staging.requireOpen();
        for (int index = 0; index < partCount; index++) {
            if (!Files.exists(getPartPath(index))) {
                throw new IllegalStateException(
                        "the job was committed before " + getPartPath(index).getFileName());
            }
        }
        Files.write(committedDirectory.resolve("_SUCCESS"), new byte[0]);
        requireAbsent(output);
        Path parent = output.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        FileMoves.move(committedDirectory, output);
        staging.close();
    }

    @Override
    public synchronized void abortJob() throws IOException {
        staging.close();
    }

    @Override
    public void close() throws IOException {
        abortJob();
    }

    private Path getPartPath(int index) {
        return committedDirectory.resolve(String.format(Locale.ROOT, "%s%05d", partPrefix, index));
    }
}
