package workbook.cli.handout;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import workbook.cli.build.LibraryClassPath;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;
import workbook.cli.files.InMemoryFileTree;
import workbook.cli.launch.ModuleClassLoader;
import workbook.cli.launch.ModuleServices;
import workbook.cli.launch.SupervisedRun;
import workbook.cli.source.DemoRecording;
import workbook.cli.source.HandoutModule;
import workbook.cli.source.SourceVariants;
import workbook.dashboard.RecordedVisualization;
import workbook.kit.spi.Demo;
import workbook.kit.spi.VisualizationProvider;

/** Records each module's demo and default visualization on the reference solution, cached by content hash. */
final class DemoRecorder {
    private final Workbook workbook;
    private final SourceVariants variants;
    private final ModuleServices services;
    private final Consumer<String> progress;

    DemoRecorder(Workbook workbook, Consumer<String> progress) {
        this.workbook = workbook;
        this.variants = new SourceVariants(workbook);
        this.services = new ModuleServices(workbook, false, List.of());
        this.progress = progress;
    }

    void addRecordingsTo(InMemoryFileTree tree, CourseModule module) {
        HandoutModule handoutModule = new HandoutModule(module);
        if (providesService(module, Demo.class)) {
            addRecording(tree, module, handoutModule.getTranscript(), this::recordTranscript);
        }
        if (providesService(module, VisualizationProvider.class)) {
            addRecording(tree, module, handoutModule.getTraceRecording(), this::recordTrace);
        }
    }

    private void addRecording(
            InMemoryFileTree tree,
            CourseModule module,
            DemoRecording destination,
            BiConsumer<CourseModule, DemoRecording> recorder) {
        DemoRecording cached =
                new DemoRecording(getCacheDirectory(module).resolve(FileOperations.getFileName(destination.file())));
        if (!cached.exists()) {
            progress.accept("Recording " + FileOperations.getFileName(destination.file()) + " for " + module.getNumber()
                    + " on the reference solution...");
            recorder.accept(module, cached);
        }
        tree.addFile(destination.file(), FileOperations.readBytes(cached.file()));
        tree.addFile(destination.getExerciseListFile(), FileOperations.readBytes(cached.getExerciseListFile()));
    }

    private void recordTranscript(CourseModule module, DemoRecording target) {
        Demo demo = services.findService(
                Demo.class, module, candidate -> candidate.getModuleId().equals(module.getNumber()));
        StringWriter text = new StringWriter();
        runAndRecordExercises(demo, target, text, context -> {
            demo.run(workbook.writeSampleInput(context.tempDirectory()), context);
            FileOperations.writeAtomically(target.file(), text.toString());
        });
    }

    private void recordTrace(CourseModule module, DemoRecording target) {
        VisualizationProvider provider = services.findServiceWithBugsUnfixed(
                VisualizationProvider.class,
                module,
                candidate -> candidate.getModuleId().equals(module.getNumber()));
        runAndRecordExercises(provider, target, Writer.nullWriter(), context -> {
            Path tempFile = context.tempDirectory().resolve("recording");
            RecordedVisualization.recordTraceFile(
                    provider.createVisualization(workbook.writeSampleInput(context.tempDirectory()), context),
                    tempFile);
            FileOperations.writeAtomically(target.file(), FileOperations.readBytes(tempFile));
        });
    }

    /** Runs {@code task} and lists the exercises that it loaded, except debugging exercises, whose starters run. */
    private void runAndRecordExercises(Object service, DemoRecording target, Writer out, SupervisedRun.Task task) {
        ModuleClassLoader loader = ModuleClassLoader.of(service);
        new SupervisedRun(workbook.getRoot(), false, new PrintWriter(out), loader, task).run();
        String usedExerciseIds = workbook.selectExercises("all").stream()
                .filter(exercise -> !exercise.debugging())
                .filter(exercise -> variants.renderSolution(exercise).stream()
                        .anyMatch(file -> loader.hasLoadedClass(file.getClassName())))
                .map(ExerciseSpec::id)
                .collect(Collectors.joining("\n"));
        FileOperations.writeAtomically(target.getExerciseListFile(), usedExerciseIds);
    }

    private static boolean providesService(CourseModule module, Class<?> service) {
        return Files.exists(module.getProvidedResourceDirectory()
                .resolve("META-INF/services")
                .resolve(service.getName()));
    }

    private Path getCacheDirectory(CourseModule module) {
        ContentHasher hasher = new ContentHasher().update(LibraryClassPath.CONTENT_HASH);
        workbook.getModulesWithDependencies(module).forEach(each -> hasher.update(variants.hashInstructorFiles(each)));
        return workbook.resolveStatePath("recordings").resolve(module.getNumber() + "-" + hasher.toHexDigest());
    }
}
