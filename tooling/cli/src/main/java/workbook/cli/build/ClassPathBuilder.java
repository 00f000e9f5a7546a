package workbook.cli.build;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;
import workbook.cli.source.SourceFile;

/**
 * Compiles a {@link SourceSelection} to a class path. Provided code and tests are compiled against the selection's
 * base, so a save recompiles only one patch. Thread-safe.
 */
public final class ClassPathBuilder {
    private final Workbook workbook;
    private final ClassCache cache;

    public ClassPathBuilder(Workbook workbook) {
        this.workbook = workbook;
        this.cache = new ClassCache(workbook.resolveStatePath("classes"));
    }

    /** Returns the class path of {@code module}, its dependencies and {@code tests}, without the libraries. */
    public List<Path> buildClassPath(CourseModule module, SourceSelection selection, List<SourceFile> tests)
            throws CompilationException {
        Map<CourseModule, CompiledClasses> bases = new HashMap<>();
        for (CourseModule dependency : workbook.getModulesWithDependencies(module)) {
            List<SourceFile> provided =
                    new ArrayList<>(SourceFile.readAll(workbook.getRoot(), dependency.getProvidedSourceDirectory()));
            provided.addAll(SourceFile.readAll(workbook.getRoot(), dependency.getDemoSourceDirectory()));
            bases.put(
                    dependency,
                    cache.getOrCompile(
                            provided,
                            selection.base().apply(dependency),
                            toClassPath(getBaseClasses(dependency, bases))));
        }
        List<CompiledClasses> base = getBaseClasses(module, bases);
        List<CompiledClasses> patched = new ArrayList<>(base);
        for (SourceSelection.Patch patch : selection.patches()) {
            patched.add(
                    cache.getOrCompile(List.of(), patch.files(), toClassPath(getBaseClasses(patch.module(), bases))));
        }
        if (!isBinaryCompatible(patched.subList(base.size(), patched.size()), base)) {
            return buildClassPath(module, selection.flattenPatches(), tests);
        }
        if (!tests.isEmpty()) {
            patched.add(cache.getOrCompile(tests, List.of(), toClassPath(base)));
        }
        rejectDuplicateClassNames(patched);
        List<Path> path = toClassPath(patched);
        workbook.getModulesWithDependencies(module)
                .forEach(dependency -> path.add(dependency.getProvidedResourceDirectory()));
        path.add(module.getTestResourceDirectory());
        return path.stream().filter(Files::isDirectory).toList();
    }

    /**
     * Compiles {@code source}, which may use any API, and returns the directory of its classes.
     *
     * @param classPath entries whose paths identify their content, such as a result of {@link #buildClassPath}
     */
    public Path compileProgram(SourceFile source, List<Path> classPath) throws CompilationException {
        return cache.getOrCompile(List.of(source), List.of(), classPath).getProvidedDirectory();
    }

    /**
     * Attributes {@code files} against {@code module} as built from {@code selection}, despite any errors in them, and returns
     * the result of {@code analysis}, which receives their trees in order.
     */
    public <T> T analyze(
            CourseModule module,
            SourceSelection selection,
            List<SourceFile> files,
            BiFunction<JavacTask, List<CompilationUnitTree>, T> analysis)
            throws CompilationException {
        List<Path> classPath = buildClassPath(module, selection, List.of());
        return ClassCache.useCompiler(javac -> javac.analyze(files, classPath, analysis));
    }

    /** Compiles a sample class into {@code directory} to load the compiler's own classes. */
    public static void warmUpCompiler(Path directory) {
        String code =
                "record Sample(java.util.List<String> all) { void show() { all.forEach(one -> one.concat(\"\" + 1)); } }";
        try {
            new ClassCache(directory).getOrCompile(List.of(), List.of(new SourceFile("Sample.java", code)), List.of());
        } catch (CompilationException e) {
            throw new IllegalStateException(e);
        }
    }

    private List<CompiledClasses> getBaseClasses(CourseModule module, Map<CourseModule, CompiledClasses> built) {
        return workbook.getModulesWithDependencies(module).stream()
                .filter(built::containsKey)
                .map(built::get)
                .toList();
    }

    /**
     * If two classes had the same name, the compiler would resolve the student's and the tests would load the provided
     * one.
     */
    private static void rejectDuplicateClassNames(List<CompiledClasses> layers) throws CompilationException {
        List<Path> providedDirectories = layers.stream()
                .map(CompiledClasses::getProvidedDirectory)
                .filter(directory -> !FileOperations.listDirectory(directory).isEmpty())
                .toList();
        for (CompiledClasses layer : layers) {
            for (String name : layer.studentClasses()) {
                for (Path file : FileOperations.findFiles(layer.getStudentDirectory(name), ".class")) {
                    String path = FileOperations.toRelativePath(layer.getStudentDirectory(name), file);
                    if (providedDirectories.stream().anyMatch(directory -> Files.exists(directory.resolve(path)))) {
                        String message = "a provided class or a test is already named "
                                + FileOperations.getFileName(file).replace(".class", "") + "; rename your class";
                        throw new CompilationException(
                                List.of(new CompileError(name.replace('.', '/') + ".java", 0, 0, message, "")));
                    }
                }
            }
        }
    }

    /**
     * Returns whether {@code patches} keep every signature of {@code bases}. If not, all dependents must be recompiled.
     */
    private static boolean isBinaryCompatible(List<CompiledClasses> patches, List<CompiledClasses> bases) {
        for (CompiledClasses patch : patches) {
            for (CompiledClasses base : bases) {
                for (String name : patch.studentClasses()) {
                    if (base.studentClasses().contains(name)
                            && !patch.readSignatures(name).containsAll(base.readSignatures(name))) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /** A student class in a later layer replaces the class of the same name in an earlier layer. */
    private static List<Path> toClassPath(List<CompiledClasses> layers) {
        List<Path> path = new ArrayList<>();
        Map<String, Path> student = new LinkedHashMap<>();
        for (CompiledClasses layer : layers) {
            path.add(layer.getProvidedDirectory());
            layer.studentClasses().forEach(name -> student.put(name, layer.getStudentDirectory(name)));
        }
        path.addAll(student.values());
        return path;
    }
}
