package workbook.cli.launch;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import workbook.cli.build.ClassPathBuilder;
import workbook.cli.build.CompilationException;
import workbook.cli.build.SourceSelection;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.Workbook;
import workbook.cli.integration.IntegrationProject;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;

/** Loads the modules' service providers, compiled with the reference or with the student's files. */
public final class ModuleServices {
    private final Workbook workbook;
    private final SourceVariants variants;
    private final ClassPathBuilder builder;
    private final boolean useStudentCode;
    private final List<IntegrationProject> integrations;

    /**
     * Ignores {@code useStudentCode} and uses the student's files if any module has no reference.
     *
     * @param integrations the projects to compile against the module and load with it
     */
    public ModuleServices(Workbook workbook, boolean useStudentCode, List<IntegrationProject> integrations) {
        this.workbook = workbook;
        this.integrations = integrations;
        this.variants = new SourceVariants(workbook);
        this.builder = new ClassPathBuilder(workbook);
        this.useStudentCode = useStudentCode || !workbook.getModules().stream().allMatch(variants::hasReference);
    }

    public boolean usesStudentCode() {
        return useStudentCode;
    }

    /** Returns whether {@code module} and its dependencies can be read and compiled. */
    public boolean isCompilable(CourseModule module) {
        try {
            builder.buildClassPath(module, selectSources(List.of()), List.of());
            return true;
        } catch (CompilationException | InvalidInputException failure) {
            return false;
        }
    }

    /**
     * Compiles only {@code module} and its dependencies, and returns the first provider that matches {@code filter}.
     */
    public <S> S findService(Class<S> service, CourseModule module, Predicate<S> filter) {
        return findService(service, module, filter, List.of());
    }

    /**
     * Like {@link #findService}, but the reference uses the starters of debugging exercises, so that their bugs are
     * visible.
     */
    public <S> S findServiceWithBugsUnfixed(Class<S> service, CourseModule module, Predicate<S> filter) {
        List<SourceSelection.Patch> debuggingPatches = workbook.getExercises(error -> {}).stream()
                .filter(exercise -> !useStudentCode
                        && exercise.debugging()
                        && exercise.module().equals(module))
                .map(exercise -> new SourceSelection.Patch(module, variants.getStarter(exercise)))
                .toList();
        return findService(service, module, filter, debuggingPatches);
    }

    /**
     * Compiles {@code source} against every module of this workbook. Its classes replace module classes of the same
     * name, so that a student's file runs as written even on the reference.
     */
    public Program compileProgram(SourceFile source) throws CompilationException {
        Set<CourseModule> builtModules = new HashSet<>();
        Set<Path> modulePaths = new LinkedHashSet<>();
        for (CourseModule module : workbook.getModules().reversed()) {
            if (!builtModules.contains(module)) {
                modulePaths.addAll(builder.buildClassPath(module, selectSources(List.of()), List.of()));
                builtModules.addAll(workbook.getModulesWithDependencies(module));
            }
        }
        List<Path> classPath = List.copyOf(modulePaths);
        Path classDirectory = builder.compileProgram(source, classPath);
        return new Program(source, classDirectory, createClassLoader(List.of(classDirectory), classPath));
    }

    private <S> S findService(
            Class<S> service, CourseModule module, Predicate<S> filter, List<SourceSelection.Patch> patches) {
        try {
            List<Path> classPath = builder.buildClassPath(module, selectSources(patches), List.of());
            return ServiceLoader.load(service, createClassLoader(List.of(), classPath)).stream()
                    .map(ServiceLoader.Provider::get)
                    .filter(filter)
                    .findFirst()
                    .orElseThrow(() -> new RunFailedException(module.name() + " has no matching "
                            + service.getSimpleName() + " in its META-INF/services"));
        } catch (CompilationException failure) {
            throw new RunFailedException("the code does not compile: " + failure.getMessage(), failure);
        }
    }

    private SourceSelection selectSources(List<SourceSelection.Patch> patches) {
        return new SourceSelection(useStudentCode ? variants::readStudentFiles : variants::readReference, patches);
    }

    private ClassLoader createClassLoader(List<Path> overrides, List<Path> classPath) {
        return new ModuleClassLoader(Stream.concat(
                Stream.concat(overrides.stream(), classPath.stream()),
                integrations.stream().flatMap(integration -> integration.buildClassPath(classPath).stream())));
    }
}
