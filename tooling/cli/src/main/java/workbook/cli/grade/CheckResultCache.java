package workbook.cli.grade;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import workbook.cli.build.SourceSelection;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRequest;
import workbook.cli.check.CheckResult;
import workbook.cli.check.CheckRunner;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;
import workbook.cli.testjvm.TestJvmPool;
import workbook.cli.testjvm.TestResult;

/**
 * Caches check results by the content hash of their inputs, in memory and on disk. Identical submissions therefore
 * share one check, and an interrupted run can resume. Thread-safe.
 */
final class CheckResultCache {
    private static final JsonMapper JSON = new JsonMapper();

    private final Workbook workbook;
    private final GradingBaseline baseline;
    private final long seed;
    private final Map<String, CompletableFuture<CheckResult>> resultsByKey = new ConcurrentHashMap<>();
    private final AtomicInteger checkCount = new AtomicInteger();

    CheckResultCache(Workbook workbook, GradingBaseline baseline, long seed) {
        this.workbook = workbook;
        this.baseline = baseline;
        this.seed = seed;
    }

    int getCheckCount() {
        return checkCount.get();
    }

    /** Returns the result of {@code exercise} with {@code patches} applied to the starters. */
    CheckResult getResult(ExerciseSpec exercise, List<SourceSelection.Patch> patches, TestJvmPool jvmPool) {
        ContentHasher hasher = baseline.createHasher(exercise).update(Long.toString(seed));
        for (SourceSelection.Patch patch : patches) {
            hasher.update("patch").update(patch.module().name());
            patch.files().forEach(file -> hasher.update(file.path()).update(file.text()));
        }
        String key = hasher.toHexDigest();
        CompletableFuture<CheckResult> future = new CompletableFuture<>();
        CompletableFuture<CheckResult> existing = resultsByKey.putIfAbsent(key, future);
        if (existing != null) {
            return existing.join();
        }
        CheckRequest request = new CheckRequest(
                exercise,
                new SourceSelection(baseline::getStarters, patches),
                seed,
                CheckRequest.Mode.FIRST_FAILURE_OF_EACH_STEP);
        Path file = workbook.resolveStatePath("verdicts/v1").resolve(key + ".json");
        return future.completeAsync(() -> loadOrRunCheck(request, file, jvmPool), Runnable::run)
                .join();
    }

    private CheckResult loadOrRunCheck(CheckRequest request, Path file, TestJvmPool jvmPool) {
        if (Files.exists(file)) {
            try {
                return new CheckResult(
                        request.exercise(),
                        seed,
                        List.of(),
                        List.of(JSON.readValue(FileOperations.readBytes(file), TestResult[].class)));
            } catch (JacksonException corrupt) {
                FileOperations.deleteTree(file);
            }
        }
        checkCount.incrementAndGet();
        CheckResult result = new CheckRunner(workbook, jvmPool).runCheck(request);
        // Do not cache a compile error: it is cheap to reproduce, and a full disk may have caused it.
        if (!result.isInconclusive() && result.compileErrors().isEmpty()) {
            FileOperations.writeAtomically(file, JSON.writeValueAsBytes(result.tests()));
        }
        return result;
    }
}
