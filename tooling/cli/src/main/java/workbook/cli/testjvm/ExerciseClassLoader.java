package workbook.cli.testjvm;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import workbook.cli.build.LibraryClassPath;
import workbook.cli.files.FileOperations;

/**
 * Loads the classes of one check and delegates libraries to the parent loader, where they stay warm. Lincheck resolves
 * classes by name through its own loader, so it is reloaded here, with the testkit classes that call it.
 */
final class ExerciseClassLoader extends URLClassLoader {
    static final String NAME = "exercise";

    private static final List<String> LINCHECK_PREFIXES =
            List.of("org.jetbrains.lincheck.", "org.jetbrains.kotlinx.lincheck.", "workbook.testkit.Interleaving");

    static {
        registerAsParallelCapable();
    }

    private final boolean modelChecked;

    ExerciseClassLoader(TestRunRequest request) {
        super(NAME, toUrls(request), ExerciseClassLoader.class.getClassLoader());
        this.modelChecked = request.modelChecked();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!modelChecked || LINCHECK_PREFIXES.stream().noneMatch(name::startsWith)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
        }
    }

    private static URL[] toUrls(TestRunRequest request) {
        return Stream.concat(
                        request.classPath().stream().map(Path::of),
                        request.modelChecked() ? LibraryClassPath.ENTRIES.stream() : Stream.empty())
                .map(entry -> FileOperations.runUnchecked(() -> entry.toUri().toURL()))
                .toArray(URL[]::new);
    }
}
