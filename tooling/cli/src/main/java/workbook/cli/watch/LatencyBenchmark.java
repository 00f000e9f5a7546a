package workbook.cli.watch;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRunner;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.files.FileOperations;
import workbook.cli.integration.Maven;
import workbook.cli.student.CourseProgress;
import workbook.cli.student.StudentChecker;
import workbook.kit.RunFailedException;

/**
 * Measures the latency from a save to its check result, in the watch loop and with Maven. It edits
 * {@code workbookCopy}, which should be solved: a passing check runs every test and is the slowest case. Not
 * thread-safe.
 */
public final class LatencyBenchmark {
    private static final int SAVE_COUNT = 3;

    private final Workbook workbookCopy;
    private final CheckRunner checkRunner;
    private int editCount;

    public LatencyBenchmark(Workbook workbookCopy, CheckRunner checkRunner) {
        this.workbookCopy = workbookCopy;
        this.checkRunner = checkRunner;
    }

    public static double computeMedian(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }

    /** Returns the median latency of {@code SAVE_COUNT} saves, excluding the initial check. */
    public double measureWatchSeconds(ExerciseSpec exercise) throws IOException, InterruptedException {
        MeasuringDisplay display = new MeasuringDisplay(exercise);
        new WatchLoop(workbookCopy, checkRunner, display, exercise, new CourseProgress(List.of())).run();
        if (!new StudentChecker(workbookCopy, checkRunner).getProgress(exercise).isDone()) {
            throw new RunFailedException("the reference for " + exercise.id() + " does not pass");
        }
        return computeMedian(display.latencySeconds);
    }

    /** Runs Maven once, so that plugin downloads and the initial compilation are not measured. */
    public void prepareMaven(ExerciseSpec exercise) throws IOException {
        runMaven(exercise, "--no-transfer-progress");
    }

    public double measureMavenSeconds(ExerciseSpec exercise) throws IOException {
        long saveNanos = simulateSave(exercise);
        runMaven(exercise, "--offline");
        return getSecondsSince(saveNanos);
    }

    private void runMaven(ExerciseSpec exercise, String networkOption) throws IOException {
        Path log = workbookCopy.getRoot().resolve("maven.log");
        if (Maven.run(workbookCopy.getRoot(), log, networkOption, "test", "-Dgroups=" + exercise.id()) != 0) {
            throw new RunFailedException("mvn test -Dgroups=" + exercise.id() + " failed: "
                    + FileOperations.readText(log)
                            .lines()
                            .filter(line -> line.contains("ERROR"))
                            .findFirst()
                            .orElse(""));
        }
    }

    /** Appends a unique comment, which forces a cache miss. Returns the time of the save in nanoseconds. */
    private long simulateSave(ExerciseSpec exercise) {
        Path file = workbookCopy.getRoot().resolve(exercise.files().get(0));
        FileOperations.writeAtomically(file, FileOperations.readText(file) + "// edit " + ++editCount + "\n");
        return System.nanoTime();
    }

    private static double getSecondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    /** Saves immediately after each result, so every measurement includes a full polling interval. */
    private final class MeasuringDisplay implements WatchDisplay {
        private final ConsolePrinter console = new ConsolePrinter(new PrintWriter(Writer.nullWriter()), false);
        private final List<Double> latencySeconds = new ArrayList<>();
        private final ExerciseSpec exercise;
        private int saveCount;
        private long lastSaveNanos;

        MeasuringDisplay(ExerciseSpec exercise) {
            this.exercise = exercise;
        }

        @Override
        public ConsolePrinter console() {
            return console;
        }

        @Override
        public void clear() {}

        @Override
        public void printKeyHelp(String keys) {
            if (saveCount > 0) {
                latencySeconds.add(getSecondsSince(lastSaveNanos));
            }
            if (saveCount++ < SAVE_COUNT) {
                lastSaveNanos = simulateSave(exercise);
            }
        }

        @Override
        public char readKey(Duration timeout) throws InterruptedException {
            Thread.sleep(timeout.toMillis());
            return latencySeconds.size() < SAVE_COUNT ? NO_KEY : QUIT;
        }
    }
}
