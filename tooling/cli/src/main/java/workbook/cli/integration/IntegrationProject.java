package workbook.cli.integration;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import workbook.cli.build.LibraryClassPath;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.storage.FileMoves;

/**
 * One project in {@code integrations/}. Maven only fetches its libraries; its sources are compiled here, against either
 * the student's code or the reference. Not thread-safe; a file lock serializes processes.
 */
public final class IntegrationProject {
    public static final String DIRECTORY = "integrations";

    @FunctionalInterface
    private interface DirectoryInitializer {
        void populate(Path directory) throws IOException;
    }

    private final Path root;
    private final String name;
    private final Path project;
    private final Path cache;
    private final Consumer<String> progress;

    public IntegrationProject(Workbook workbook, String name, Consumer<String> progress) {
        this.root = workbook.getRoot();
        this.name = name;
        this.project = root.resolve(DIRECTORY).resolve(name);
        this.cache = workbook.resolveStatePath("integrations").resolve(name);
        this.progress = progress;
    }

    /** Returns the project's classes, resources and libraries, compiled against the class path {@code modules}. */
    public List<Path> buildClassPath(List<Path> modules) {
        if (!Files.exists(project.resolve("pom.xml"))) {
            throw new InvalidInputException("this copy of the workbook has no " + DIRECTORY + "/" + name);
        }
        List<Path> jars = resolveJars();
        Path resources = project.resolve("src/main/resources");
        return Stream.concat(Stream.of(compileClasses(modules, jars), resources), jars.stream())
                .filter(Files::exists)
                .toList();
    }

    private List<Path> resolveJars() {
        ContentHasher poms = new ContentHasher();
        Stream.of(root, root.resolve(DIRECTORY), project)
                .forEach(each -> poms.update(FileOperations.readText(each.resolve("pom.xml"))));
        return FileOperations.listDirectory(getOrCreateCacheEntry("jars-" + poms.toHexDigest(), directory -> {
            progress.accept("Fetching the libraries for " + name + " with Maven...");
            Maven.fetchLibraries(root, project, directory, cache.resolve("fetch.log"));
        }));
    }

    private Path compileClasses(List<Path> modules, List<Path> jars) {
        List<Path> sources = FileOperations.findFiles(project.resolve("src/main/java"), ".java");
        // The module and jar directories are content-addressed, so their paths identify their content.
        ContentHasher inputs = new ContentHasher()
                .update(LibraryClassPath.CONTENT_HASH)
                .update(joinPaths(modules))
                .update(joinPaths(jars));
        sources.forEach(source -> inputs.update(FileOperations.readText(source)));
        return getOrCreateCacheEntry("classes-" + inputs.toHexDigest(), directory -> {
            List<Path> classPath = Stream.of(LibraryClassPath.ENTRIES, modules, jars)
                    .flatMap(List::stream)
                    .toList();
            List<Path> annotationProcessors = jars.stream()
                    .filter(jar -> FileOperations.getFileName(jar).startsWith("jmh-"))
                    .toList();
            List<String> arguments = new ArrayList<>(List.of("--release", "25", "-g", "-nowarn", "-encoding", "UTF-8"));
            arguments.addAll(List.of("-d", directory.toString(), "-cp", joinPaths(classPath)));
            arguments.addAll(
                    annotationProcessors.isEmpty()
                            ? List.of("-proc:none")
                            : List.of("-processorpath", joinPaths(annotationProcessors)));
            sources.forEach(source -> arguments.add(source.toString()));
            ByteArrayOutputStream compilerOutput = new ByteArrayOutputStream();
            if (ToolProvider.getSystemJavaCompiler()
                            .run(null, compilerOutput, compilerOutput, arguments.toArray(String[]::new))
                    != 0) {
                throw new RunFailedException(DIRECTORY + "/" + name + " does not compile: "
                        + compilerOutput
                                .toString(Charset.defaultCharset())
                                .lines()
                                .findFirst()
                                .orElse(""));
            }
        });
    }

    /** Returns the cache directory for {@code key}. If it is absent, {@code initializer} populates it atomically. */
    private Path getOrCreateCacheEntry(String key, DirectoryInitializer initializer) {
        Path directory = cache.resolve(key);
        if (Files.isDirectory(directory)) {
            return directory;
        }
        return FileOperations.runUnchecked(() -> {
            Files.createDirectories(cache);
            try (FileChannel lock = FileChannel.open(cache.resolve("lock"), CREATE, WRITE)) {
                lock.lock();
                if (Files.isDirectory(directory)) {
                    return directory;
                }
                Path tempDirectory = cache.resolve("tmp");
                FileOperations.deleteTree(tempDirectory);
                initializer.populate(Files.createDirectory(tempDirectory));
                return FileMoves.move(tempDirectory, directory, StandardCopyOption.ATOMIC_MOVE);
            }
        });
    }

    private static String joinPaths(List<Path> paths) {
        return paths.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }
}
