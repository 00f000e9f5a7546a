package workbook.cli.watch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRunner;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.console.CourseView;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;
import workbook.cli.source.SourceVariants;
import workbook.cli.student.CourseProgress;
import workbook.cli.student.HintStore;
import workbook.cli.student.StudentChecker;
import workbook.cli.student.StudentWorkspace;
import workbook.kit.InvalidInputException;
import workbook.kit.storage.FileErrors;

/**
 * Checks an exercise whenever the student's files change. It polls their content, which also works on network drives
 * and with editors that save by renaming. Each check runs on its own thread, so the loop handles keys and saves even if
 * the tested code never returns.
 */
public final class WatchLoop {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    /** Cancelling a check kills its warm JVM, so a stale check may run this long before it is cancelled. */
    private static final Duration STALE_CHECK_TIMEOUT = Duration.ofMillis(1500);

    private record RunningCheck(
            FutureTask<WatchView> result, ExerciseSpec exercise, String filesHash, long startedNanos) {}

    private final Workbook workbook;
    private final CheckRunner checkRunner;
    private final StudentChecker checker;
    private final WatchDisplay display;

    private ExerciseSpec exercise;
    private CourseProgress progress;
    private @Nullable RunningCheck runningCheck;
    private @Nullable WatchView view;
    private String checkedHash = "";

    public WatchLoop(
            Workbook workbook,
            CheckRunner checkRunner,
            WatchDisplay display,
            ExerciseSpec initialExercise,
            CourseProgress progress) {
        this.workbook = workbook;
        this.checkRunner = checkRunner;
        this.checker = new StudentChecker(workbook, checkRunner);
        this.display = display;
        this.exercise = initialExercise;
        this.progress = progress;
    }

    /** Runs until the student quits. */
    public void run() throws IOException, InterruptedException {
        openExercise(exercise);
        try {
            for (char key = WatchDisplay.NO_KEY; key != WatchDisplay.QUIT; ) {
                handleKey(key);
                pollForChanges();
                key = display.readKey(runningCheck == null ? POLL_INTERVAL : Duration.ZERO);
            }
        } finally {
            checkRunner.cancelChecks();
        }
    }

    private void pollForChanges() throws InterruptedException {
        RunningCheck check = runningCheck;
        if (check == null) {
            String filesHash = hashStudentFiles();
            if (!filesHash.equals(checkedHash)) {
                startCheck(filesHash);
            }
            return;
        }
        try {
            WatchView result = check.result().get(POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
            runningCheck = null;
            if (isCurrent(check)) {
                checkedHash = check.filesHash();
                view = result;
                progress = progress.withEntry(result.exerciseProgress());
                renderView(result);
                printKeyHelp();
            }
        } catch (TimeoutException stillRunning) {
            if (System.nanoTime() - check.startedNanos() > STALE_CHECK_TIMEOUT.toNanos() && !isCurrent(check)) {
                checkRunner.cancelChecks();
                runningCheck = null;
            }
        } catch (ExecutionException e) {
            throw new CompletionException(e.getCause());
        }
    }

    private void startCheck(String filesHash) {
        if (view != null) {
            display.console().printWrapped(ConsolePrinter.Style.DIM, "Checking...");
        }
        ExerciseSpec target = exercise;
        FutureTask<WatchView> result = new FutureTask<>(() -> runCheck(target));
        runningCheck = new RunningCheck(result, target, filesHash, System.nanoTime());
        checkedHash = "";
        Thread.ofPlatform().name("check").daemon().start(result);
    }

    /** Reports an I/O error in the view and continues, because a save in progress or a full disk may be transient. */
    private WatchView runCheck(ExerciseSpec target) {
        try {
            return WatchView.fromCheck(checker, target);
        } catch (UncheckedIOException ioError) {
            return WatchView.fromError(target, FileErrors.formatFailure(Objects.requireNonNull(ioError.getCause())));
        }
    }

    private boolean isCurrent(RunningCheck check) {
        return check.exercise().equals(exercise) && check.filesHash().equals(hashStudentFiles());
    }

    private void handleKey(char key) {
        try {
            switch (key) {
                case 'h' -> getCurrentView().ifPresent(this::showHint);
                case 'l' -> showExerciseList();
                case 'n' -> refreshProgress().findNextExerciseAfter(exercise).ifPresent(this::openExercise);
                case 'g' -> getCurrentView().flatMap(WatchView::blocker).ifPresent(this::openExercise);
                case 'b' ->
                    getCurrentView().flatMap(WatchView::findSkippableBlocker).ifPresent(this::skipExercise);
                case 'r' -> checkedHash = "";
                default -> {}
            }
        } catch (InvalidInputException rejection) {
            display.console().printWrapped(ConsolePrinter.Style.ERROR, String.valueOf(rejection.getMessage()));
        }
    }

    private void openExercise(ExerciseSpec next) {
        exercise = next;
        view = null;
        checkedHash = "";
        display.clear();
        new CourseView(display.console(), workbook).printExerciseHeader(next);
        display.console().printWrapped(ConsolePrinter.Style.DIM, "\nChecking...");
    }

    private void renderView(WatchView current) {
        display.clear();
        current.render(display.console(), workbook, progress, display.getRowCount() - WatchDisplay.FOOTER_ROWS);
    }

    private void showHint(WatchView current) {
        int step = current.exerciseProgress().step();
        renderView(current);
        display.console().printBlankLine();
        new CourseView(display.console(), workbook)
                .printHints(exercise, step, new HintStore(workbook).revealNextHint(exercise, step));
        printKeyHelp();
    }

    private void showExerciseList() {
        CourseProgress latestProgress = refreshProgress();
        display.clear();
        new CourseView(display.console(), workbook)
                .printExerciseList(latestProgress, exercise.module(), display.getRowCount() - WatchDisplay.FOOTER_ROWS);
        printKeyHelp();
    }

    private void skipExercise(ExerciseSpec starred) {
        new StudentWorkspace(workbook).skipExercise(starred);
        progress = progress.withEntry(checker.getProgress(starred));
    }

    private void printKeyHelp() {
        String goToHelp = getCurrentView()
                .flatMap(WatchView::blocker)
                .map(other -> "g go to " + other.id() + "   ")
                .orElse("");
        String skipHelp =
                getCurrentView().flatMap(WatchView::findSkippableBlocker).isPresent() ? "b skip it   " : "";
        display.printKeyHelp(goToHelp + skipHelp + "h hint   l list   n next   r rerun   q quit");
    }

    /** May run the tests of many exercises, so it is called for a key press and never for a save. */
    private CourseProgress refreshProgress() {
        progress = checker.getCourseProgress();
        return progress;
    }

    private Optional<WatchView> getCurrentView() {
        return Optional.ofNullable(view);
    }

    private String hashStudentFiles() {
        ContentHasher files = new ContentHasher();
        try {
            for (Path directory : new SourceVariants(workbook).getStudentDirectories(exercise.module())) {
                for (Path file : FileOperations.findFiles(directory, ".java")) {
                    files.update(file.toString()).update(Files.readAllBytes(file));
                }
            }
        } catch (IOException | UncheckedIOException ioError) {
            files.update(ioError.toString());
        }
        return files.toHexDigest();
    }
}
