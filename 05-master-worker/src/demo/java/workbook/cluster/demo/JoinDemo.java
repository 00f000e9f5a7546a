package workbook.cluster.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.lineage.PlannedStage;
import workbook.cluster.internal.simulation.ClusterListener;
import workbook.cluster.internal.simulation.SimulatedCluster;
import workbook.cluster.internal.submit.ApplicationProgressReporter;
import workbook.kit.Plural;
import workbook.kit.RunFailedException;
import workbook.kit.TerminalText;
import workbook.kit.sim.Fault;
import workbook.kit.sim.Simulation;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.Demo;
import workbook.rdd.Tuple2;

/** Runs {@link WordJoin} in the simulator, and kills a worker that has map output of both sides of the join. */
public final class JoinDemo implements Demo {
    private static final long SEED = 1;
    private static final int DISPLAYED_WORD_COUNT = 5;

    @Override
    public String getModuleId() {
        return "05";
    }

    @Override
    public Optional<String> getOptionName() {
        return Optional.of("join");
    }

    @Override
    public String getTitle() {
        return "A join that loses a worker";
    }

    @Override
    public void run(Path input, CommandContext invocation) throws IOException {
        PrintWriter out = invocation.out();
        out.println("An RDD program counts each word, counts the lines that contain it, and joins the\n"
                + "two. It runs on three simulated workers (seed " + SEED + ").\n");
        Simulation sim = Simulation.createUntraced(SEED);
        SimulatedCluster cluster = ClusterDemoSettings.startSimulatedCluster(sim, new JoinListener(sim, out));
        List<Tuple2<String, Tuple2<Long, Long>>> joined;
        try (var backend = cluster.startApplication(ClusterDemoSettings.WORKER_COUNT)) {
            joined = WordJoin.createRdd(backend, input, invocation.tempDirectory())
                    .collect();
        }

        Map<String, Long> expectedCounts = ReferenceWordCount.countWords(input);
        if (joined.size() != expectedCounts.size()
                || !joined.stream().allMatch(row -> row._2()._1().equals(expectedCounts.get(row._1())))) {
            throw new RunFailedException("the joined word counts differ from an independent count");
        }
        out.println("\nThe most frequent words, as occurrences/lines:");
        WordJoin.formatTopWords(joined, DISPLAYED_WORD_COUNT)
                .forEach(row -> out.println("  " + TerminalText.escapeLine(row.replace('\t', ' '))));
        out.println("The occurrences equal an independent count: " + ReferenceWordCount.formatSummary(expectedCounts)
                + ".");
    }

    /** Prints the stage graph and the progress, and kills the first worker that is assigned a task of the last stage. */
    private static final class JoinListener implements ClusterListener {
        private final Simulation sim;
        private final TimestampedPrinter printer;
        private final Consumer<DriverEvent> progress;
        private int lastStageIndex;
        private boolean workerKilled;

        JoinListener(Simulation sim, PrintWriter out) {
            this.sim = sim;
            this.printer = new TimestampedPrinter(out, sim);
            this.progress = new ApplicationProgressReporter(
                    worker -> worker.address().host(), line -> printer.printLine(Driver.NAME, line), _ -> {});
        }

        @Override
        public void onDriverEvent(DriverEvent event) {
            progress.accept(event);
            if (event instanceof DriverEvent.ActionPlanned planned) {
                lastStageIndex = planned.stages().size() - 1;
                planned.stages().forEach(stage -> printStage(stage, planned.stages()));
            } else if (event instanceof DriverEvent.AttemptLaunching launching
                    && launching.attempt().task().stage().index() == lastStageIndex
                    && !workerKilled) {
                workerKilled = true;
                String worker = launching.executor().worker().address().host();
                sim.injectFault(Fault.ofCrash(worker));
                printer.printLine(worker, "IS KILLED as it is assigned a task of the join");
            }
        }

        private void printStage(PlannedStage planned, List<PlannedStage> stages) {
            String parents = WordJoin.findParentIndexes(planned, stages).stream()
                    .map(index -> "stage " + index)
                    .collect(Collectors.joining(" and "));
            printer.printLine(
                    Driver.NAME,
                    "Stage " + planned.stage().id().index() + " <- " + (parents.isEmpty() ? "the input" : parents)
                            + ": " + Plural.of(planned.stage().taskCount(), "task"));
        }
    }
}
