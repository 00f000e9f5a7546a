package workbook.cli.build;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;
import workbook.cli.files.ShutdownGuard;
import workbook.cli.source.SourceFile;
import workbook.kit.storage.Directories;
import workbook.kit.storage.FileMoves;
import workbook.kit.storage.TempDirectory;

/** A cache of compiled classes. Entries are content-addressed and immutable, so threads and processes can share it. */
final class ClassCache {
    private static final String FORMAT_VERSION = "1";
    private static final Duration MAX_UNUSED_AGE = Duration.ofDays(7);

    private static final TimeLimitedCompiler JAVAC = new TimeLimitedCompiler();

    private final Path directory;
    private boolean evictionDone;

    ClassCache(Path directory) {
        this.directory = directory;
    }

    /**
     * {@code classPath} must contain only directories of this cache, because the key includes their names and not their
     * content.
     */
    CompiledClasses getOrCompile(
            List<SourceFile> providedSources, List<SourceFile> studentSources, List<Path> classPath)
            throws CompilationException {
        ContentHasher key = new ContentHasher().update(FORMAT_VERSION).update(LibraryClassPath.CONTENT_HASH);
        classPath.forEach(entry -> key.update(FileOperations.toRelativePath(directory, entry)));
        providedSources.forEach(source -> key.update(source.getClassName()).update(source.text()));
        studentSources.forEach(
                source -> key.update("student " + source.getClassName()).update(source.text()));
        CompiledClasses entry = new CompiledClasses(
                directory.resolve(key.toHexDigest()),
                studentSources.stream().map(SourceFile::getClassName).toList());
        if (!entry.directory().toFile().setLastModified(System.currentTimeMillis())) {
            synchronized (ClassCache.class) {
                compileEntry(entry, providedSources, studentSources, classPath);
            }
        }
        return entry;
    }

    /** Runs {@code job} with exclusive access to the shared compiler. */
    static synchronized <T> T useCompiler(TimeLimitedCompiler.Job<T> job) throws CompilationException {
        return JAVAC.runJob(job);
    }

    private void compileEntry(
            CompiledClasses entry,
            List<SourceFile> providedSources,
            List<SourceFile> studentSources,
            List<Path> classPath)
            throws CompilationException {
        if (Files.isDirectory(entry.directory())) {
            return;
        }
        Javac.Output compiled = useCompiler(javac -> javac.compile(
                providedSources,
                studentSources,
                classPath,
                source -> studentSources.contains(source)
                        ? entry.getStudentDirectory(source.getClassName())
                        : entry.getProvidedDirectory()));
        ShutdownGuard.runGuarded(() -> FileOperations.runWrite(directory, () -> storeEntry(compiled, entry)));
    }

    private CompiledClasses storeEntry(Javac.Output compiled, CompiledClasses entry) throws IOException {
        try (TempDirectory tempDirectory = TempDirectory.createSibling(entry.directory())) {
            CompiledClasses tempEntry =
                    new CompiledClasses(tempDirectory.getPath().resolve("classes"), entry.studentClasses());
            Files.createDirectories(tempEntry.getProvidedDirectory());
            for (Map.Entry<Path, ByteArrayOutputStream> file :
                    compiled.classFiles().entrySet()) {
                Path target = tempEntry.directory().resolve(entry.directory().relativize(file.getKey()));
                Directories.createDirectories(target.resolveSibling(""));
                Files.write(target, file.getValue().toByteArray());
            }
            for (String name : entry.studentClasses()) {
                Files.write(
                        tempEntry.getSignatureFile(name), compiled.signatures().getOrDefault(name, List.of()));
            }
            FileMoves.move(tempEntry.directory(), entry.directory(), StandardCopyOption.ATOMIC_MOVE);
            evictOldEntriesOnce(tempDirectory.getPath());
        } catch (IOException e) {
            // Another process may have stored the same entry concurrently.
            if (!Files.isDirectory(entry.directory())) {
                throw e;
            }
        }
        return entry;
    }

    /**
     * Moves expired entries to {@code evictionDirectory}, which the caller deletes, so that no reader sees a partial
     * entry.
     */
    private void evictOldEntriesOnce(Path evictionDirectory) {
        if (evictionDone) {
            return;
        }
        evictionDone = true;
        long cutoffMillis = System.currentTimeMillis() - MAX_UNUSED_AGE.toMillis();
        for (Path entry : FileOperations.listDirectory(directory)) {
            long lastUsedMillis = entry.toFile().lastModified();
            if (lastUsedMillis > 0 && lastUsedMillis < cutoffMillis) {
                entry.toFile()
                        .renameTo(evictionDirectory
                                .resolve(FileOperations.getFileName(entry))
                                .toFile());
            }
        }
    }
}
