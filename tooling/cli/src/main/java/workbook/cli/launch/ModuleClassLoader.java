package workbook.cli.launch;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.stream.Stream;
import workbook.cli.files.FileOperations;

/** Loads a module's code and reports which classes have been loaded. */
public final class ModuleClassLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    ModuleClassLoader(Stream<Path> classPath) {
        super(
                classPath
                        .map(entry ->
                                FileOperations.runUnchecked(() -> entry.toUri().toURL()))
                        .toArray(URL[]::new),
                ModuleClassLoader.class.getClassLoader());
    }

    /** Returns the class loader of a {@code service} that {@link ModuleServices} loaded. */
    public static ModuleClassLoader of(Object service) {
        return (ModuleClassLoader) service.getClass().getClassLoader();
    }

    public boolean hasLoadedClass(String className) {
        return findLoadedClass(className) != null;
    }
}
