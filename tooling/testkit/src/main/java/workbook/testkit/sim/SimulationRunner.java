package workbook.testkit.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import workbook.dashboard.TraceHtmlExporter;
import workbook.kit.sim.Counterexample;
import workbook.kit.sim.Scenario;
import workbook.kit.sim.SeedSearch;
import workbook.kit.trace.TraceWriter;
import workbook.testkit.RunningTest;
import workbook.testkit.Seeds;
import workbook.testkit.WorkbookRoot;

/** Runs a simulator scenario from a test. */
public final class SimulationRunner {
    private static final String TRACE_DIRECTORY = ".workbook/traces/";

    private SimulationRunner() {}

    /**
     * Runs {@code scenario} with each of the first {@code seedCount} {@link Seeds}. The first seed that violates an
     * invariant fails the test, and its trace is saved as JSON Lines and HTML in {@code .workbook/traces}.
     */
    public static void runSeeds(int seedCount, Scenario scenario) {
        searchSeeds(seedCount, scenario, false);
    }

    /** Like {@link #runSeeds}, but runs the seeds in parallel. It reports the same failing seed. */
    public static void runSeedsInParallel(int seedCount, Scenario scenario) {
        searchSeeds(seedCount, scenario, true);
    }

    private static void searchSeeds(int seedCount, Scenario scenario, boolean parallel) {
        if (seedCount < 1) {
            throw new IllegalArgumentException("seedCount must be at least 1, but is " + seedCount);
        }
        Scenario withTimeoutReset = sim -> {
            RunningTest.resetTimeouts();
            scenario.run(sim);
        };
        LongStream seeds = Seeds.streamSeeds(seedCount);
        Optional<Counterexample> counterexample = SeedSearch.findCounterexample(
                withTimeoutReset, parallel ? LongStream.of(seeds.toArray()).parallel() : seeds);
        if (counterexample.isPresent()) {
            throw createFailure(counterexample.get(), CallingTest.fromStack());
        }
    }

    private static AssertionError createFailure(Counterexample counterexample, CallingTest test) {
        String footer = "Replay: " + test.formatReplayCommand(counterexample.seed()) + "    "
                + saveTrace(counterexample, test.allocateFileName());
        AssertionError report = new AssertionError(CounterexampleFormatter.formatReport(counterexample) + footer);
        report.setStackTrace(
                Objects.requireNonNullElse(counterexample.violation().getCause(), counterexample.violation())
                        .getStackTrace());
        return report;
    }

    /** Saves the trace and returns a line with its path. A write error must not change the test result. */
    private static String saveTrace(Counterexample counterexample, String name) {
        try {
            Path root = WorkbookRoot.findDirectory();
            TraceWriter.writeTrace(counterexample.trace(), root.resolve(TRACE_DIRECTORY + name + ".jsonl"));
            String html =
                    TraceHtmlExporter.renderHtml(name + ", seed " + counterexample.seed(), counterexample.trace());
            Files.writeString(root.resolve(TRACE_DIRECTORY + name + ".html"), html, UTF_8);
            return "Trace: " + TRACE_DIRECTORY + name + ".html";
        } catch (IOException | IllegalStateException e) {
            return "Trace not saved: " + TRACE_DIRECTORY + " is not writable";
        }
    }
}
