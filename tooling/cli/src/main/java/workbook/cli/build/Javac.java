package workbook.cli.build;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import workbook.cli.source.SourceFile;

/**
 * Runs the JDK compiler on in-memory sources. It keeps the library jars open, which makes later compilations fast. Not
 * thread-safe. Do not interrupt the calling thread, because that closes the jars.
 */
final class Javac {
    /** Class files by path and signatures by class name. In memory, because javac reports a full disk as a source error. */
    record Output(Map<Path, ByteArrayOutputStream> classFiles, Map<String, List<String>> signatures) {}

    /** The file name limit of 255 bytes, minus the suffix {@code .class}. */
    private static final int MAX_CLASS_NAME_BYTES = 249;

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager fileManager =
            compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);

    private volatile String currentFile = "javac";

    /** Returns the student file that the latest compilation is processing. Thread-safe. */
    String getCurrentFile() {
        return currentFile;
    }

    /** Compiles in memory. {@code outputDirectoryResolver} determines only the paths in the result. */
    Output compile(
            List<SourceFile> providedSources,
            List<SourceFile> studentSources,
            List<Path> classPath,
            Function<SourceFile, Path> outputDirectoryResolver)
            throws IOException, CompilationException {
        List<SourceFile> sources =
                Stream.concat(studentSources.stream(), providedSources.stream()).toList();
        Map<String, List<String>> signatures = new HashMap<>();
        if (sources.isEmpty()) {
            return new Output(Map.of(), signatures);
        }
        List<CompileError> errors = new ArrayList<>();
        Map<Path, ByteArrayOutputStream> classFiles = new HashMap<>();
        JavacTask task = createTask(
                sources, classPath, createInMemoryFileManager(classFiles, outputDirectoryResolver), diagnostic -> {
                    if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                        errors.add(toCompileError(diagnostic));
                    }
                });
        trackCurrentFile(task, studentSources);
        Iterable<? extends CompilationUnitTree> parsed = task.parse();
        // Skip analysis after a syntax error, because follow-up errors would obscure it.
        if (errors.isEmpty()) {
            for (Element element : task.analyze()) {
                if (element instanceof TypeElement type) {
                    signatures.put(type.toString(), Signatures.listSignatures(type));
                }
            }
        }
        if (errors.isEmpty()) {
            // The compiler preserves the source order, and the student's files are first.
            StreamSupport.stream(parsed.spliterator(), false)
                    .limit(studentSources.size())
                    .forEach(file -> ForbiddenApiChecker.checkFile(task, file));
        }
        if (errors.isEmpty()) {
            task.generate();
        }
        if (!errors.isEmpty()) {
            throw new CompilationException(errors);
        }
        return new Output(classFiles, signatures);
    }

    /** Attributes {@code sources} as far as their errors allow, and returns the result of {@code analysis}. */
    <T> T analyze(
            List<SourceFile> sources,
            List<Path> classPath,
            BiFunction<JavacTask, List<CompilationUnitTree>, T> analysis)
            throws IOException {
        JavacTask task = createTask(sources, classPath, fileManager, _ -> {});
        List<CompilationUnitTree> units = new ArrayList<>();
        task.parse().forEach(units::add);
        task.analyze();
        return analysis.apply(task, units);
    }

    private JavacTask createTask(
            List<SourceFile> sources,
            List<Path> classPath,
            JavaFileManager fileManager,
            DiagnosticListener<JavaFileObject> diagnostics)
            throws IOException {
        this.fileManager.setLocationFromPaths(
                StandardLocation.CLASS_PATH,
                Stream.concat(classPath.stream(), LibraryClassPath.ENTRIES.stream())
                        .toList());
        this.fileManager.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        return (JavacTask) compiler.getTask(
                Writer.nullWriter(),
                fileManager,
                diagnostics,
                List.of("--release", "25", "-g", "-proc:none", "-nowarn"),
                null,
                sources.stream().map(InMemorySource::new).toList());
    }

    private void trackCurrentFile(JavacTask task, List<SourceFile> studentSources) {
        Map<URI, String> paths = new HashMap<>();
        studentSources.forEach(source -> paths.put(InMemorySource.createUri(source), source.path()));
        currentFile = "javac";
        task.addTaskListener(new TaskListener() {
            @Override
            public void started(TaskEvent event) {
                if (event.getSourceFile() != null) {
                    currentFile = paths.getOrDefault(event.getSourceFile().toUri(), currentFile);
                }
            }
        });
    }

    private JavaFileManager createInMemoryFileManager(
            Map<Path, ByteArrayOutputStream> classFiles, Function<SourceFile, Path> outputDirectoryResolver) {
        return new ForwardingJavaFileManager<>(fileManager) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String className, JavaFileObject.Kind kind, FileObject origin) {
                Path directory = outputDirectoryResolver.apply(((InMemorySource) origin).source);
                Path file = directory.resolve(className.replace('.', '/') + kind.extension);
                return new SimpleJavaFileObject(file.toUri(), kind) {
                    @Override
                    public OutputStream openOutputStream() throws IOException {
                        if (className.getBytes(StandardCharsets.UTF_8).length > MAX_CLASS_NAME_BYTES) {
                            throw new IOException("the class name is longer than " + MAX_CLASS_NAME_BYTES + " bytes");
                        }
                        return classFiles.computeIfAbsent(file, _ -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }

    private static CompileError toCompileError(Diagnostic<? extends JavaFileObject> diagnostic) {
        String message = diagnostic.getMessage(Locale.ROOT);
        if (!(diagnostic.getSource() instanceof InMemorySource input)) {
            return new CompileError("javac", 0, 0, message, "");
        }
        String text = input.source.text();
        int position = Math.clamp(diagnostic.getPosition(), 0, text.length());
        int start = text.lastIndexOf('\n', position - 1) + 1;
        String line = text.substring(start).lines().findFirst().orElse("");
        return new CompileError(
                input.source.path(),
                (int) Math.max(diagnostic.getLineNumber(), 0),
                position - start + 1,
                message,
                line);
    }

    private static final class InMemorySource extends SimpleJavaFileObject {
        private final SourceFile source;

        InMemorySource(SourceFile source) {
            super(createUri(source), Kind.SOURCE);
            this.source = source;
        }

        private static URI createUri(SourceFile source) {
            return Path.of(source.path()).toUri();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return source.text();
        }
    }
}
