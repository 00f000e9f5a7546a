package workbook.cli.launch;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import workbook.cli.files.FileOperations;
import workbook.cli.source.SourceFile;
import workbook.kit.InvalidInputException;

/**
 * A user's compiled source file, whose {@code main} method is selected as the {@code java} launcher selects it.
 *
 * @param classDirectory contains only the classes of {@code source}
 * @param loader loads those classes, and the modules
 */
public record Program(SourceFile source, Path classDirectory, ClassLoader loader) {
    private static final String EXTENSION = ".java";

    /** Returns whether the command-line argument {@code name} is a source file and not a built-in job. */
    public static boolean isSourceFileName(String name) {
        return name.endsWith(EXTENSION);
    }

    /** Reads {@code file}, and keeps its path as given for error messages. */
    public static SourceFile readSource(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new InvalidInputException(file + (Files.exists(file) ? " is not a file" : " does not exist"));
        }
        String text = SourceFile.decode(FileOperations.readBytes(file));
        // A program needs no package declaration, which is what SourceFile.isUtf16 looks for.
        if (text.contains("m\0a\0i\0n")) {
            throw new InvalidInputException(file + " is not UTF-8. Save it as UTF-8");
        }
        return new SourceFile(file.toString(), text);
    }

    /** Returns the name that stack frames have for the source file. */
    public String getFileName() {
        return FileOperations.getFileName(Path.of(source.path()));
    }

    /** Returns the content of each class file by binary class name. */
    public Map<String, byte[]> readClassFiles() {
        Map<String, byte[]> classFiles = new TreeMap<>();
        for (Path file : FileOperations.findFiles(classDirectory, ".class")) {
            String path = FileOperations.toRelativePath(classDirectory, file);
            classFiles.put(path.replaceFirst("\\.class$", "").replace('/', '.'), FileOperations.readBytes(file));
        }
        return classFiles;
    }

    /**
     * Returns the top-level class that has a {@code main} method. If several have one, returns the one that is named
     * after the file.
     */
    public Class<?> findMainClass() {
        List<Class<?>> candidates = readClassFiles().entrySet().stream()
                .filter(entry -> ClassFile.of()
                        .parse(entry.getValue())
                        .findAttribute(Attributes.nestHost())
                        .isEmpty())
                .<Class<?>>map(entry -> loadClass(entry.getKey()))
                .filter(type -> findMainMethod(type).isPresent())
                .toList();
        return candidates.stream()
                .filter(type -> candidates.size() == 1 || getFileName().equals(type.getSimpleName() + EXTENSION))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(source.path()
                        + (candidates.isEmpty()
                                ? " has no top-level class with a method void main() or void main(String[] args)"
                                : " has several classes with a main method, and none is named after the file")));
    }

    /**
     * Runs {@code mainClass}, and then waits for the non-daemon threads that it started, as the JVM does.
     *
     * @throws ProgramException if the program throws
     */
    public void runMain(Class<?> mainClass, List<String> arguments) throws InterruptedException {
        Method main = findMainMethod(mainClass).orElseThrow();
        main.setAccessible(true);
        Object[] parameters =
                main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments.toArray(String[]::new)};
        Set<Thread> earlierThreads = Thread.getAllStackTraces().keySet();
        try {
            main.invoke(Modifier.isStatic(main.getModifiers()) ? null : createInstance(mainClass), parameters);
        } catch (InvocationTargetException | ExceptionInInitializerError e) {
            throw new ProgramException(e.getCause() == null ? e : e.getCause(), getFileName());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        Optional<Thread> thread = findNonDaemonThread(earlierThreads);
        while (thread.isPresent()) {
            thread.get().join();
            thread = findNonDaemonThread(earlierThreads);
        }
    }

    private Class<?> loadClass(String name) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    private Object createInstance(Class<?> mainClass) throws ReflectiveOperationException {
        Constructor<?> constructor = Stream.of(mainClass.getDeclaredConstructors())
                .filter(candidate -> candidate.getParameterCount() == 0
                        && !Modifier.isPrivate(candidate.getModifiers())
                        && !Modifier.isAbstract(mainClass.getModifiers()))
                .findFirst()
                .orElseThrow(() ->
                        new InvalidInputException(mainClass.getName() + ".main is not static, so " + mainClass.getName()
                                + " must be concrete and have a non-private constructor without parameters"));
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    private static Optional<Method> findMainMethod(Class<?> type) {
        List<Method> methods = Stream.concat(
                        Stream.<Class<?>>iterate(type, each -> each != null, Class::getSuperclass)
                                .flatMap(each -> Stream.of(each.getDeclaredMethods())),
                        Stream.of(type.getMethods()))
                .filter(method -> method.getName().equals("main")
                        && method.getReturnType() == void.class
                        && !Modifier.isPrivate(method.getModifiers()))
                .toList();
        return Stream.of(List.of(String[].class), List.of())
                .flatMap(parameterTypes -> methods.stream()
                        .filter(method -> List.of(method.getParameterTypes()).equals(parameterTypes)))
                .findFirst();
    }

    private static Optional<Thread> findNonDaemonThread(Set<Thread> excluded) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.isDaemon() && !excluded.contains(thread))
                .findAny();
    }
}
