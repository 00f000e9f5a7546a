package workbook.cli.grade;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.Workbook;
import workbook.cli.source.IdentifierScanner;
import workbook.cli.source.SourceFile;
import workbook.cli.upgrade.Upgrader;
import workbook.kit.InvalidInputException;

/** Maps submitted Java files to their paths in a workbook, by the class that each declares. Thread-safe. */
final class SubmissionFileLocator {
    private static final int MAX_NAME_BYTES = 240;
    private static final Pattern NON_STUDENT_PATH =
            Pattern.compile("(^|/)(src/(provided|demo|test)|tooling|integrations|target)/");
    private static final String NOT_STUDENT_CODE =
            "the directory contains provided code, tests, build output or the reference";

    /**
     * The student's classes in one submission.
     *
     * @param files the files to grade, at their workbook paths
     * @param ambiguousPaths the workbook paths for which different files were submitted, none of which is graded
     */
    record Selection(List<SourceFile> files, Set<String> ambiguousPaths) {}

    /**
     * A submitted file.
     *
     * @param source its text at the workbook path of its class
     * @param isAtWorkbookPath whether it was submitted at that path, and so is the file that {@code check} compiles
     */
    private record Candidate(String submittedPath, SourceFile source, boolean isAtWorkbookPath) {}

    private final Pattern moduleSourcePattern;
    private final GradingBaseline baseline;
    private final Upgrader upgrader;
    private final Map<String, CourseModule> modulesByPackage = new HashMap<>();
    private final Map<String, String> exercisePathsByClass = new HashMap<>();

    SubmissionFileLocator(Workbook workbook, GradingBaseline baseline) {
        this.baseline = baseline;
        this.upgrader = new Upgrader(workbook);
        List<CourseModule> modules = workbook.getModules();
        String names = modules.stream().map(CourseModule::name).collect(Collectors.joining("|"));
        this.moduleSourcePattern =
                Pattern.compile("(?s)(.*/|)((?:" + names + ")/" + CourseModule.MAIN_SOURCE_PATH + "/.*)");
        for (CourseModule module : modules) {
            workbook.getExercises(module).stream()
                    .flatMap(exercise -> exercise.files().stream())
                    .forEach(file -> {
                        SourceFile source = new SourceFile(file, "");
                        exercisePathsByClass.put(source.getClassName(), file);
                        modulesByPackage.put(source.getPackageName(), module);
                    });
        }
    }

    /**
     * Selects at most one file for each class, and adds the other Java files to {@code ignored}.
     *
     * @throws InvalidInputException if {@code contentsByPath} contains two sibling copies of the workbook
     */
    Selection selectFiles(Map<String, String> contentsByPath, IgnoredFiles ignored) {
        Map<Boolean, List<String>> roots = contentsByPath.keySet().stream()
                .map(moduleSourcePattern::matcher)
                .filter(Matcher::matches)
                .map(match -> match.group(1))
                .distinct()
                .sorted()
                .collect(Collectors.partitioningBy(root -> isReference(root, contentsByPath.keySet())));
        List<String> referenceRoots = roots.getOrDefault(true, List.of());
        String root = selectRoot(roots.getOrDefault(false, List.of()));

        Map<String, List<Candidate>> candidatesByPath = new TreeMap<>();
        contentsByPath.forEach((path, text) -> {
            if (!SubmissionReader.isJavaFile(path)) {
                return;
            }
            Matcher match = moduleSourcePattern.matcher(path);
            Optional<String> pathInRoot =
                    match.matches() && match.group(1).equals(root) ? Optional.of(match.group(2)) : Optional.empty();
            if (pathInRoot.isEmpty()
                    && (NON_STUDENT_PATH.matcher(path).find()
                            || referenceRoots.stream().anyMatch(path::startsWith))) {
                ignored.add(path, NOT_STUDENT_CODE);
                return;
            }
            resolveWorkbookPath(path, text, pathInRoot, ignored).ifPresent(workbookPath -> {
                SourceFile source = new SourceFile(workbookPath, text);
                candidatesByPath
                        .computeIfAbsent(workbookPath, _ -> new ArrayList<>())
                        .add(new Candidate(path, source, pathInRoot.equals(Optional.of(workbookPath))));
            });
        });

        List<Candidate> selected = new ArrayList<>();
        Set<String> ambiguousPaths = new TreeSet<>();
        candidatesByPath.forEach((path, candidates) -> {
            if (baseline.isProvided(candidates.getFirst().source())) {
                candidates.forEach(file -> ignored.add(file.submittedPath(), "the official version is used"));
            } else {
                selectCandidate(candidates, ignored).ifPresentOrElse(selected::add, () -> ambiguousPaths.add(path));
            }
        });
        return new Selection(removeUnreferenced(upgradeNames(selected), ignored), ambiguousPaths);
    }

    /** A submission from an earlier release is graded as {@code upgrade} would rewrite it. */
    private List<Candidate> upgradeNames(List<Candidate> selected) {
        List<SourceFile> sources = selected.stream().map(Candidate::source).toList();
        if (upgrader.findOutdatedFiles(sources).isEmpty()) {
            return selected;
        }
        Map<SourceFile, SourceFile> upgraded = upgrader.upgradeFiles(sources);
        return selected.stream()
                .flatMap(file -> Stream.ofNullable(upgraded.get(file.source()))
                        .map(source -> new Candidate(file.submittedPath(), source, file.isAtWorkbookPath())))
                .toList();
    }

    /** Returns the root of the student's workbook. A nested copy, or one in an adjacent zip, is treated as a backup. */
    private static String selectRoot(List<String> sortedRoots) {
        List<String> roots = new ArrayList<>();
        for (String rootPath : filterOrKeepAll(sortedRoots, root -> !root.contains(SubmissionReader.ZIP_SEPARATOR))) {
            if (roots.isEmpty() || !rootPath.startsWith(roots.getLast())) {
                roots.add(rootPath);
            }
        }
        if (roots.size() > 1) {
            throw new InvalidInputException(
                    "it contains both " + roots.get(0) + " and " + roots.get(1) + " (" + roots.size()
                            + " copies of the workbook); unpack it and pass each to grade as a separate submission");
        }
        return roots.isEmpty() ? "" : roots.getFirst();
    }

    /**
     * Returns the workbook path of the class that {@code text} declares, or else adds the file to {@code ignored}.
     *
     * @param pathInRoot the file's path in the student's workbook, if it is in a module's source directory
     */
    private Optional<String> resolveWorkbookPath(
            String submittedPath, String text, Optional<String> pathInRoot, IgnoredFiles ignored) {
        if (SourceFile.isUtf16(text)) {
            ignored.add(submittedPath, "it is not UTF-8, so save again as UTF-8");
            return Optional.empty();
        }
        String packageName = IdentifierScanner.findPackage(text);
        String baseName = submittedPath.substring(submittedPath.lastIndexOf('/') + 1, submittedPath.lastIndexOf('.'));
        List<String> types = IdentifierScanner.findTopLevelTypes(text);
        // A file with a syntax error may declare no type. Fall back to its name, so that the compile error is reported.
        String typeName = filterOrKeepAll(
                        filterOrKeepAll(types, type -> exercisePathsByClass.containsKey(packageName + "." + type)),
                        baseName::equals)
                .stream()
                .findFirst()
                .orElse(baseName);
        String className = packageName + "." + typeName;

        Optional<String> workbookPath = Optional.ofNullable(exercisePathsByClass.get(className))
                .or(() -> pathInRoot.filter(path -> isClassName(new SourceFile(path, text).getClassName())))
                .or(() -> findModule(packageName)
                        .filter(_ -> isClassName(className))
                        .map(module -> String.join(
                                "/",
                                module.name(),
                                CourseModule.MAIN_SOURCE_PATH,
                                className.replace('.', '/') + ".java")));
        if (workbookPath.isEmpty()) {
            ignored.add(submittedPath, text.isBlank() ? "it is empty" : describeUnresolved(packageName));
        }
        return workbookPath;
    }

    private String describeUnresolved(String packageName) {
        if (packageName.isEmpty()) {
            return "it has no package declaration";
        }
        return findModule(packageName).isEmpty()
                ? "no exercise is in its package " + packageName
                : "it declares no class with a valid name of at most " + MAX_NAME_BYTES + " bytes";
    }

    /** Selects one of the files that declare the same class. Returns empty if the selection is ambiguous. */
    private Optional<Candidate> selectCandidate(List<Candidate> candidates, IgnoredFiles ignored) {
        List<Candidate> preferred = filterOrKeepAll(
                filterOrKeepAll(candidates, file -> !baseline.isStarter(file.source())), Candidate::isAtWorkbookPath);
        Candidate chosen = preferred.getFirst();
        Predicate<Candidate> differs =
                file -> !file.source().text().equals(chosen.source().text());
        String className = chosen.source().getClassName();
        if (preferred.stream().anyMatch(differs)) {
            String reason = "different files declare " + className + " (submit only one)";
            candidates.forEach(file -> ignored.add(file.submittedPath(), reason));
            return Optional.empty();
        }
        String reason = className + " is taken from " + chosen.submittedPath();
        candidates.stream().filter(differs).forEach(file -> ignored.add(file.submittedPath(), reason));
        return Optional.of(chosen);
    }

    private List<SourceFile> removeUnreferenced(List<Candidate> selected, IgnoredFiles ignored) {
        List<SourceFile> sources = selected.stream().map(Candidate::source).toList();
        List<SourceFile> exerciseFiles = sources.stream()
                .filter(file -> exercisePathsByClass.containsValue(file.path()))
                .toList();
        Set<SourceFile> referenced = Set.copyOf(IdentifierScanner.collectReferencedFiles(exerciseFiles, sources));
        selected.stream()
                .filter(file -> !referenced.contains(file.source()))
                .forEach(file -> ignored.add(
                        file.submittedPath(),
                        "no exercise has or uses the class " + file.source().getClassName()));
        return sources.stream().filter(referenced::contains).toList();
    }

    /** Returns the elements that match {@code preference}, or all of them if none does. */
    private static <T> List<T> filterOrKeepAll(List<T> elements, Predicate<T> preference) {
        List<T> matching = elements.stream().filter(preference).toList();
        return matching.isEmpty() ? elements : matching;
    }

    /** Whether {@code name} is a valid class name and file name. This excludes names such as "Job - Copy". */
    private static boolean isClassName(String name) {
        return SourceVersion.isName(name)
                && name.codePoints().noneMatch(Character::isIdentifierIgnorable)
                && name.getBytes(StandardCharsets.UTF_8).length <= MAX_NAME_BYTES;
    }

    /** Whether {@code rootPath} is the {@code solutions/} directory of a checkout, which is never graded. */
    private static boolean isReference(String rootPath, Set<String> paths) {
        if (!("/" + rootPath).endsWith("/solutions/")) {
            return false;
        }
        String checkout = rootPath.substring(0, rootPath.length() - "solutions/".length());
        return paths.stream().anyMatch(path -> path.startsWith(checkout) && !path.startsWith(rootPath));
    }

    private Optional<CourseModule> findModule(String packageName) {
        return modulesByPackage.entrySet().stream()
                .filter(entry -> (packageName + ".").startsWith(entry.getKey() + "."))
                .max(Comparator.comparingInt(entry -> entry.getKey().length()))
                .map(Map.Entry::getValue);
    }
}
