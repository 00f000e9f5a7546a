package workbook.cli.catalogue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.cli.files.FileOperations;
import workbook.cli.files.ShutdownGuard;
import workbook.kit.InvalidInputException;
import workbook.kit.storage.Directories;

/**
 * A workbook directory. Catalogues are loaded lazily, so an invalid one affects only commands that use its module.
 * Thread-safe.
 */
public final class Workbook {
    /** Matches Markdown markup: code blocks, HTML lines, table separators, and heading, list and quote markers. */
    private static final Pattern MARKUP =
            Pattern.compile("(?m)^ *```(?s:.*?)^ *```|^<.*|\\|(:?-+:?\\|)*|^ *(#+|[-*>]|\\d+\\.) ");

    private final Path root;
    private final List<CourseModule> modules;
    private final Map<CourseModule, CatalogueFile> catalogues = new ConcurrentHashMap<>();

    public Workbook(Path root) {
        this.root = root;
        this.modules = FileOperations.listDirectory(root).stream()
                .filter(directory -> FileOperations.getFileName(directory).matches("\\d\\d-[a-z-]+"))
                .filter(directory -> Files.exists(directory.resolve("pom.xml")))
                .map(directory -> new CourseModule(root, FileOperations.getFileName(directory)))
                .toList();
        if (modules.isEmpty()) {
            throw new InvalidInputException(root + " contains no workbook module");
        }
    }

    public static boolean isExerciseId(String text) {
        return text.matches("\\d{1,2}\\.\\d{1,2}");
    }

    public Path getRoot() {
        return root;
    }

    /** Resolves {@code name} in {@code .workbook}, the directory of all generated state. */
    public Path resolveStatePath(String name) {
        return root.resolve(".workbook").resolve(name);
    }

    /** Runs {@code operation} under the workbook's file lock and a {@link ShutdownGuard}. Not reentrant. */
    public synchronized <T> T runWithLock(FileOperations.IoOperation<T> operation) {
        Path file = resolveStatePath("lock");
        try (FileChannel lock = FileOperations.runWrite(file, () -> {
            Directories.createDirectories(file.resolveSibling(""));
            return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        })) {
            try {
                lock.lock();
            } catch (IOException locksUnsupported) {
                // Some network drives do not support locks. A single command must still work there.
            }
            return ShutdownGuard.runGuarded(operation);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<CourseModule> getModules() {
        return modules;
    }

    public CourseModule getModule(String number) {
        return findModule(number)
                .orElseThrow(() -> new InvalidInputException("there is no module '" + number + "'; the modules are "
                        + modules.stream().map(CourseModule::getNumber).collect(Collectors.joining(", "))));
    }

    /** Returns a module that a command needs implicitly. A hand-out may not include it. */
    public CourseModule requireModule(String number) {
        return findModule(number)
                .orElseThrow(() -> new InvalidInputException(
                        "this command needs module " + number + ", which is not in this copy of the workbook"));
    }

    /** Returns the transitive POM dependencies of {@code module}, followed by {@code module}. */
    public List<CourseModule> getModulesWithDependencies(CourseModule module) {
        String pom = FileOperations.readText(module.getDirectory().resolve("pom.xml"));
        Stream<CourseModule> dependencies = modules.subList(0, modules.indexOf(module)).stream()
                .filter(earlier -> pom.contains("<artifactId>" + earlier.name() + "<"))
                .flatMap(earlier -> getModulesWithDependencies(earlier).stream());
        return Stream.concat(dependencies, Stream.of(module))
                .distinct()
                .sorted(Comparator.comparing(CourseModule::name))
                .toList();
    }

    /** Returns the modules of {@code exercises} and their dependencies, in course order. */
    public List<CourseModule> getModulesWithDependencies(List<ExerciseSpec> exercises) {
        return exercises.stream()
                .map(ExerciseSpec::module)
                .distinct()
                .flatMap(module -> getModulesWithDependencies(module).stream())
                .distinct()
                .sorted(Comparator.comparing(CourseModule::name))
                .toList();
    }

    public List<Path> getDocumentationFiles() {
        return Stream.of(
                        Stream.of(root.resolve("README.md"), root.resolve("CONTRIBUTING.md")),
                        modules.stream().map(CourseModule::getLessonFile),
                        FileOperations.findFiles(root.resolve("docs"), ".md").stream())
                .flatMap(files -> files)
                .filter(Files::exists)
                .toList();
    }

    /**
     * Writes the documentation's text to {@code directory} as demo input. Keeps an existing file, which may be in use.
     */
    public Path writeSampleInput(Path directory) {
        Path file = directory.resolve("workbook.txt");
        if (Files.notExists(file)) {
            String markdown = getDocumentationFiles().stream()
                    .map(FileOperations::readText)
                    .collect(Collectors.joining("\n"));
            FileOperations.writeAtomically(file, MARKUP.matcher(markdown).replaceAll(" "));
        }
        return file;
    }

    public String getTitle(CourseModule module) {
        return getCatalogue(module).title();
    }

    public List<ExerciseSpec> getExercises(CourseModule module) {
        return getCatalogue(module).exercises();
    }

    /**
     * Returns all exercises in course order. Skips each invalid catalogue and passes its error to {@code errorHandler}.
     */
    public List<ExerciseSpec> getExercises(Consumer<InvalidInputException> errorHandler) {
        List<ExerciseSpec> allExercises = new ArrayList<>();
        for (CourseModule module : modules) {
            try {
                allExercises.addAll(getExercises(module));
            } catch (InvalidInputException error) {
                errorHandler.accept(error);
            }
        }
        return allExercises;
    }

    /** Returns the exercises for {@code selector}: an exercise id, a module number or {@code all}. */
    public List<ExerciseSpec> selectExercises(String selector) {
        if (selector.equals("all")) {
            return modules.stream()
                    .flatMap(module -> getExercises(module).stream())
                    .toList();
        }
        return findModule(selector).map(this::getExercises).orElseGet(() -> List.of(getExercise(selector)));
    }

    /** Returns the exercises that match any of {@code selectors}, in course order, or all if it is empty. */
    public List<ExerciseSpec> selectAllMatching(List<String> selectors) {
        return (selectors.isEmpty() ? Stream.of("all") : selectors.stream())
                .flatMap(selector -> selectExercises(selector).stream())
                .distinct()
                .sorted(Comparator.comparingInt(each -> CatalogueFile.getSortKey(each.id())))
                .toList();
    }

    public ExerciseSpec getExercise(String id) {
        if (findModule(id).isPresent()) {
            throw new InvalidInputException(
                    "'" + id + "' is a module. Name one of its exercises, from ./workbook list");
        }
        return findExercise(id)
                .orElseThrow(() -> new InvalidInputException("there is no exercise '" + id + "'. "
                        + ExerciseIdSuggester.findClosest(getExercises(error -> {}), id)
                                .map(suggestion -> "Did you mean " + suggestion.id() + " (" + suggestion.title() + ")?")
                                .orElse("See ./workbook list")));
    }

    public Optional<ExerciseSpec> findExercise(String id) {
        return Optional.of(id)
                .filter(Workbook::isExerciseId)
                .flatMap(valid -> findModule(valid.substring(0, valid.indexOf('.'))))
                .flatMap(module -> getExercises(module).stream()
                        .filter(exercise -> exercise.id().equals(id))
                        .findFirst());
    }

    /** Returns the transitive prerequisites of {@code exercise} in course order, followed by {@code exercise}. */
    public List<ExerciseSpec> getWithPrerequisites(ExerciseSpec exercise) {
        List<ExerciseSpec> found = new ArrayList<>(List.of(exercise));
        for (int i = 0; i < found.size(); i++) {
            ExerciseSpec dependent = found.get(i);
            for (String id : dependent.prerequisites()) {
                ExerciseSpec prerequisite = findExercise(id)
                        .orElseThrow(() -> new InvalidInputException(
                                "exercise " + dependent.id() + " needs " + id + ", which is in no catalogue"));
                if (!found.contains(prerequisite)) {
                    found.add(prerequisite);
                }
            }
        }
        found.sort(Comparator.comparingInt(each -> CatalogueFile.getSortKey(each.id())));
        return found;
    }

    private Optional<CourseModule> findModule(String number) {
        return modules.stream()
                .filter(module -> List.of(number, "0" + number).contains(module.getNumber())
                        || List.of(module.name(), module.name() + "/").contains(number))
                .findFirst();
    }

    private CatalogueFile getCatalogue(CourseModule module) {
        return catalogues.computeIfAbsent(module, CatalogueFile::load);
    }
}
