package workbook.cluster.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.kit.sim.Simulation;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.Demo;
import workbook.kit.time.Clock;

/** Runs a word count while one worker is killed and another is paused, on real processes and then in the simulator. */
public final class ClusterDemo implements Demo {
    private static final long SEED = 1;

    @Override
    public String getModuleId() {
        return "05";
    }

    @Override
    public String getTitle() {
        return "A fault-tolerant cluster";
    }

    @Override
    public void run(Path input, CommandContext invocation) throws IOException, InterruptedException {
        PrintWriter out = invocation.out();
        out.println("Four processes over TCP. A worker sends a heartbeat every "
                + ClusterDemoSettings.HEARTBEAT_INTERVAL.toMillis()
                + " ms, and the master\nremoves a worker that sends none for "
                + ClusterDemoSettings.WORKER_TIMEOUT.toSeconds() + " s.\n");
        Path processOutput = invocation.tempDirectory().resolve("counted-by-processes");
        try (MultiProcessDemo demo = new MultiProcessDemo(invocation)) {
            demo.run(input, processOutput);
        }
        verifyOutput(input, processOutput, out);

        out.println("\nThe same actors in the simulator, on one thread and virtual time (seed " + SEED + ").\n");
        Path simulationOutput = invocation.tempDirectory().resolve("counted-in-the-simulator");
        Simulation sim = Simulation.createUntraced(SEED);
        Clock stopwatch = Clock.createSystemClock();
        new SimulatedClusterDemo(sim, out).run(input, simulationOutput);
        double seconds = stopwatch.now().nanos() / 1e9;
        verifyOutput(input, simulationOutput, out);
        out.printf(Locale.ROOT, "That took %,d steps and %.2f s of real time.%n", sim.getStepCount(), seconds);
    }

    private static void verifyOutput(Path input, Path output, PrintWriter out) throws IOException {
        out.println("\nThe counts equal an independent count: "
                + ReferenceWordCount.formatSummary(ReferenceWordCount.verifyOutput(input, output)) + ".");
    }
}
