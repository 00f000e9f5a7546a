package workbook.cli.selfcheck;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import picocli.CommandLine;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRunner;

/** Runs the checks, for several exercises concurrently. Not thread-safe. */
public final class Selfcheck {
    private static final int MAX_JVMS = 4;

    /** The seeds with which each wrong and right answer is checked. */
    public record SeedRange(long first, int count) {}

    private final Workbook workbook;
    private final CheckRunner checkRunner;
    private final SeedRange seeds;
    private final CatalogueConsistencyCheck consistencyCheck;
    private final DocumentationCheck documentationCheck;
    private final List<Supplier<Findings>> plannedChecks = new ArrayList<>();

    public Selfcheck(Workbook workbook, CheckRunner checkRunner, SeedRange seeds, Supplier<CommandLine> parserFactory) {
        this.workbook = workbook;
        this.checkRunner = checkRunner;
        this.seeds = seeds;
        this.consistencyCheck = new CatalogueConsistencyCheck(workbook);
        this.documentationCheck = new DocumentationCheck(workbook, new DocumentedCommandCheck(workbook, parserFactory));
    }

    public void addChecks(ExerciseSpec exercise) {
        scheduleChecks(exercise.formatLabel(), findings -> {
            new StarterCheck(workbook).checkStarter(exercise, findings);
            consistencyCheck.checkConsistency(exercise, findings);
            new ExerciseTestCheck(workbook, checkRunner, exercise, findings, seeds).runChecks();
        });
    }

    /** Adds the checks of the files and the lesson of {@code module}, but not those of its exercises. */
    public void addChecks(CourseModule module) {
        scheduleChecks(module.name(), findings -> {
            consistencyCheck.checkConsistency(module, findings);
            workbook.getDocumentationFiles().stream()
                    .filter(module.getLessonFile()::equals)
                    .forEach(page -> documentationCheck.checkDocument(page, findings));
        });
    }

    /** Adds the check of each mutant of {@code exercise} whose id starts with {@code idPrefix}. */
    public void addMutationChecks(ExerciseSpec exercise, String idPrefix) {
        scheduleChecks(
                exercise.formatLabel(),
                findings -> new MutationCheck(workbook, checkRunner, exercise, seeds.first())
                        .runChecks(idPrefix, findings));
    }

    public void addDocumentationChecks() {
        List<Path> lessons =
                workbook.getModules().stream().map(CourseModule::getLessonFile).toList();
        scheduleChecks(
                "README and docs",
                findings -> workbook.getDocumentationFiles().stream()
                        .filter(page -> !lessons.contains(page))
                        .forEach(page -> documentationCheck.checkDocument(page, findings)));
    }

    /** Runs the checks, and passes their findings to {@code report} in the order in which they were added. */
    public void run(Consumer<Findings> report) {
        ExecutorService pool = Executors.newFixedThreadPool(
                Math.min(MAX_JVMS, Runtime.getRuntime().availableProcessors()));
        try {
            plannedChecks.stream()
                    .map(task -> CompletableFuture.supplyAsync(task, pool))
                    .toList()
                    .forEach(findings -> report.accept(findings.join()));
        } finally {
            pool.shutdown();
        }
    }

    private void scheduleChecks(String subject, Consumer<Findings> checks) {
        plannedChecks.add(() -> {
            Findings findings = new Findings(subject);
            checks.accept(findings);
            return findings;
        });
    }
}
