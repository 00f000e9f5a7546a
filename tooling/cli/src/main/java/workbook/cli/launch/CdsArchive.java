package workbook.cli.launch;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import workbook.cli.build.LibraryClassPath;
import workbook.cli.files.FileOperations;
import workbook.kit.InvalidInputException;
import workbook.kit.storage.FileMoves;

/**
 * A class data sharing (CDS) archive of the classes that commands load at startup. The shell launcher passes it to the
 * JVM if it exists. The JVM ignores an incompatible archive, so failures here are not reported. Not thread-safe; a file
 * lock serializes processes.
 */
public final class CdsArchive {
    private static final Duration TRAINING_TIMEOUT = Duration.ofMinutes(1);

    /** The exit codes after SIGINT, SIGKILL and SIGTERM. */
    private static final List<Integer> SIGNAL_EXIT_CODES = List.of(130, 137, 143);

    /** Writes an archive and returns whether it is complete. */
    @FunctionalInterface
    interface ArchiveWriter {
        boolean writeArchive(Path archive) throws IOException, InterruptedException;
    }

    private final Path directory;
    private final Path archive;

    /** Stores the runtime key of the last attempt, even a failed one, so that a JVM without CDS is tried only once. */
    private final Path keyFile;

    CdsArchive(Path archive) {
        this.directory = archive.resolveSibling("");
        this.archive = archive;
        this.keyFile = archive.resolveSibling(FileOperations.getFileName(archive) + ".txt");
    }

    /**
     * Creates the archive named by {@code workbook.archive} by running {@code trainingClass}, unless it is up to date.
     */
    public static void updateIfStale(Path root, Class<?> trainingClass) {
        String archivePath = System.getProperty("workbook.archive");
        if (archivePath != null) {
            new CdsArchive(Path.of(archivePath))
                    .updateIfStale(computeRuntimeKey(), tempFile -> runTraining(root, trainingClass, tempFile));
        }
    }

    void updateIfStale(String runtimeKey, ArchiveWriter writer) {
        try {
            if (matchesKey(runtimeKey)) {
                return;
            }
            Files.createDirectories(directory);
            try (FileChannel lock = FileChannel.open(directory.resolve("lock"), CREATE, WRITE)) {
                if (lock.tryLock() != null && !matchesKey(runtimeKey)) {
                    replaceArchive(writer);
                    FileOperations.writeAtomically(keyFile, runtimeKey);
                }
            }
        } catch (IOException | UncheckedIOException | InvalidInputException ignored) {
            // The only effect is a slower startup of the next command.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean matchesKey(String runtimeKey) {
        return Files.exists(keyFile) && FileOperations.readText(keyFile).equals(runtimeKey);
    }

    private void replaceArchive(ArchiveWriter writer) throws IOException, InterruptedException {
        Files.deleteIfExists(archive);
        for (Path staleFile : FileOperations.findFiles(directory, ".draft")) {
            Files.deleteIfExists(staleFile);
        }
        // Unique per process, because the training run of a killed command may still be writing.
        Path tempFile = directory.resolve(ProcessHandle.current().pid() + ".draft");
        try {
            if (writer.writeArchive(tempFile) && tempFile.toFile().setWritable(true)) {
                try (FileChannel channel = FileChannel.open(tempFile, WRITE)) {
                    channel.force(true);
                }
                FileMoves.move(tempFile, archive, StandardCopyOption.ATOMIC_MOVE);
            }
        } finally {
            Files.deleteIfExists(tempFile);
        }
    }

    /** Returns the properties that the JVM validates before it uses an archive. */
    private static String computeRuntimeKey() {
        return LibraryClassPath.ENTRIES.stream()
                .map(jar -> String.join(
                        " ", jar.toString(), Long.toString(jar.toFile().lastModified())))
                .collect(Collectors.joining(
                        "\n",
                        String.join(" ", System.getProperty("java.home"), System.getProperty("java.vm.version"), "\n"),
                        "\n"));
    }

    private static boolean runTraining(Path root, Class<?> trainingClass, Path tempFile)
            throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                        LibraryClassPath.JAVA_EXECUTABLE,
                        "-XX:ArchiveClassesAtExit=" + tempFile,
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "@" + root.resolve("tooling/java.options"),
                        "-Dworkbook.root=" + root,
                        "-cp",
                        System.getProperty("java.class.path"),
                        trainingClass.getName())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.DISCARD);
        // These options are for the command, and may include a debugger agent that suspends the JVM.
        command.environment().keySet().removeAll(List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS"));
        Process process = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        try {
            boolean exited = process.waitFor(TRAINING_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            if (exited && SIGNAL_EXIT_CODES.contains(process.exitValue())) {
                throw new InterruptedIOException("the training run was terminated by a signal");
            }
            return exited && process.exitValue() == 0;
        } finally {
            process.destroyForcibly().waitFor();
        }
    }
}
