package workbook.cli.grade;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckResult;
import workbook.cli.grade.SubmissionGrade.NoteKind;
import workbook.cli.testjvm.TestJvmPool;
import workbook.kit.InvalidInputException;

/** Grades submissions concurrently. Each submission has its own test JVMs. */
public final class Grader {
    private static final int MAX_PARALLELISM = 8;

    private final Workbook workbook;
    private final List<ExerciseSpec> exercises;
    private final GradingBaseline baseline;
    private final SubmissionFileLocator fileLocator;
    private final CheckResultCache resultCache;

    public Grader(Workbook workbook, List<ExerciseSpec> exercises, long seed) {
        this.workbook = workbook;
        this.exercises = exercises;
        this.baseline = new GradingBaseline(workbook, exercises);
        this.fileLocator = new SubmissionFileLocator(workbook, baseline);
        this.resultCache = new CheckResultCache(workbook, baseline, seed);
    }

    /** Returns the grades in the order of {@code submissions}. A pool thread passes each to {@code progress}. */
    public List<SubmissionGrade> gradeSubmissions(
            List<SubmissionSource> submissions, Consumer<SubmissionGrade> progress) {
        ExecutorService pool = Executors.newFixedThreadPool(
                Math.min(MAX_PARALLELISM, Runtime.getRuntime().availableProcessors()));
        try {
            List<CompletableFuture<SubmissionGrade>> pending = submissions.stream()
                    .map(submission -> CompletableFuture.supplyAsync(() -> gradeSubmission(submission), pool)
                            .thenApply(grade -> {
                                progress.accept(grade);
                                return grade;
                            }))
                    .toList();
            List<SubmissionGrade> grades =
                    pending.stream().map(CompletableFuture::join).toList();
            return grades.stream()
                    .map(grade -> addDuplicateIdWarning(grade, grades))
                    .toList();
        } finally {
            pool.shutdownNow();
        }
    }

    /** Returns the number of checks that were run because their result was not cached. */
    public int getCheckCount() {
        return resultCache.getCheckCount();
    }

    private SubmissionGrade gradeSubmission(SubmissionSource submission) {
        IgnoredFiles ignored = new IgnoredFiles();
        Map<String, String> contentsByPath;
        SubmissionFileLocator.Selection selection;
        try {
            contentsByPath = submission.readFiles(ignored);
            selection = fileLocator.selectFiles(contentsByPath, ignored);
        } catch (InvalidInputException rejection) {
            return createRejectedGrade(submission, String.valueOf(rejection.getMessage()));
        }
        if (contentsByPath.keySet().stream().noneMatch(SubmissionReader::isJavaFile)) {
            return applyManifestStudentId(
                            createRejectedGrade(submission, "it contains no readable Java file"), contentsByPath)
                    .withNotes(NoteKind.WARNING, ignored.formatNotes());
        }
        try (TestJvmPool jvmPool = new TestJvmPool()) {
            ExerciseScorer scorer = new ExerciseScorer(workbook, baseline, resultCache, jvmPool, selection);
            return applyManifestStudentId(createGrade(submission, scorer::scoreExercise), contentsByPath)
                    .withListNote(
                            NoteKind.INFO,
                            "identical to the reference solution",
                            exercises.stream().filter(scorer::matchesReference).map(ExerciseSpec::id))
                    .withNotes(NoteKind.WARNING, ignored.formatNotes())
                    .withListNote(
                            NoteKind.WARNING,
                            "missing, so the starter is used",
                            exercises.stream().flatMap(exercise -> scorer.findMissingClasses(exercise).stream()))
                    .withZeroReasons();
        }
    }

    private SubmissionGrade createRejectedGrade(SubmissionSource submission, String reason) {
        return createGrade(submission, exercise -> ExerciseScore.ofUntested(exercise, "the submission was rejected"))
                .withNotes(NoteKind.WARNING, List.of("rejected: " + reason));
    }

    private SubmissionGrade createGrade(
            SubmissionSource submission, Function<ExerciseSpec, ExerciseScore> scoreFunction) {
        List<ExerciseScore> scores = exercises.stream().map(scoreFunction).toList();
        return new SubmissionGrade(submission.name(), submission.getBaseName(), scores, List.of())
                .withListNote(
                        NoteKind.WARNING,
                        "inconclusive, so grade again when the CPU load is lower",
                        scores.stream()
                                .filter(score -> score.result()
                                        .filter(CheckResult::isStarved)
                                        .isPresent())
                                .map(score -> score.exercise().id()));
    }

    /** Returns {@code grade} with the student id from the submission's manifest, if it has one. */
    private static SubmissionGrade applyManifestStudentId(SubmissionGrade grade, Map<String, String> contentsByPath) {
        try {
            return contentsByPath.entrySet().stream()
                    .filter(file -> file.getKey().endsWith(SubmissionArchive.MANIFEST_FILE))
                    .min(Comparator.comparingInt(file -> file.getKey().length()))
                    .map(manifest ->
                            SubmissionArchive.fromManifest(manifest.getValue()).studentId())
                    .map(student -> new SubmissionGrade(grade.name(), student, grade.scores(), grade.notes()))
                    .orElse(grade);
        } catch (InvalidInputException e) {
            return grade.withNotes(NoteKind.WARNING, List.of("cannot read the student id: " + e.getMessage()));
        }
    }

    private static SubmissionGrade addDuplicateIdWarning(SubmissionGrade grade, List<SubmissionGrade> grades) {
        Stream<String> duplicates = grades.stream()
                .filter(other ->
                        other.student().strip().equalsIgnoreCase(grade.student().strip()))
                .map(SubmissionGrade::name)
                .filter(name -> !name.equals(grade.name()));
        return grade.withListNote(
                NoteKind.PRIVATE_WARNING, "duplicate student id " + grade.student() + ", also in", duplicates);
    }
}
