package workbook.integrations.benchmarks;

import static workbook.integrations.benchmarks.harness.BenchmarkRun.SCORE;
import static workbook.integrations.benchmarks.harness.MetricUnit.BYTES;
import static workbook.integrations.benchmarks.harness.MetricUnit.MILLIONS_PER_SECOND;
import static workbook.integrations.benchmarks.harness.MetricUnit.THOUSANDS_PER_SECOND;
import static workbook.integrations.benchmarks.harness.MetricUnit.TIMES_REAL_TIME;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import workbook.integrations.benchmarks.actors.IdleBenchmark;
import workbook.integrations.benchmarks.actors.LocalBenchmark;
import workbook.integrations.benchmarks.actors.RemoteBenchmark;
import workbook.integrations.benchmarks.dispatcher.DispatcherBenchmark;
import workbook.integrations.benchmarks.harness.BenchmarkRun;
import workbook.integrations.benchmarks.harness.Comparison;
import workbook.integrations.benchmarks.harness.JmhFork;
import workbook.integrations.benchmarks.harness.Metric;
import workbook.integrations.benchmarks.harness.MetricUnit;
import workbook.integrations.benchmarks.machines.StateMachineBenchmark;
import workbook.integrations.benchmarks.simulator.SimulatorBenchmark;

/** Defines the comparisons that JMH measures. */
final class JmhComparisons {
    private static final BenchmarkRun REAL_TIME = _ -> Map.of(SCORE, 1.0);

    private JmhComparisons() {}

    /** Creates comparisons that read {@code metric} from methods of {@code benchmark}, against one baseline. */
    private record Group(String name, String baselineName, String baseline, Class<?> benchmark, String metric) {
        Comparison compareThroughput(String workload, String method) {
            return compareMetric(workload, method, MILLIONS_PER_SECOND);
        }

        Comparison compareMetric(String workload, String method, MetricUnit unit) {
            return Comparison.of(
                    name + "/" + workload,
                    baselineName,
                    unit,
                    new JmhFork(benchmark, method, "workbook").getMetric(metric),
                    new JmhFork(benchmark, method, baseline).getMetric(metric));
        }
    }

    static List<Comparison> createDispatcherComparisons() {
        Group group = new Group("dispatcher", "Hadoop", "hadoop", DispatcherBenchmark.class, SCORE);
        return List.of(
                group.compareThroughput("one-producer", "measureOneProducer").withTarget(3),
                group.compareThroughput("four-producers", "measureFourProducers")
                        .withTarget(3),
                group.compareThroughput("chain", "measureChain").withTarget(3));
    }

    static List<Comparison> createStateMachineComparisons() {
        Group group = new Group("machines", "Hadoop", "hadoop", StateMachineBenchmark.class, "events");
        return List.of(
                group.compareThroughput("regular-order", "measureRegularOrder").withTarget(2),
                group.compareThroughput("random-order", "measureRandomOrder").withTarget(2),
                group.compareThroughput("varied-hooks", "measureVariedHooks"));
    }

    static List<Comparison> createActorComparisons() {
        Group local = new Group("actors", "Pekko", "pekko", LocalBenchmark.class, SCORE);
        Group idle = new Group("actors", "Pekko", "pekko", IdleBenchmark.class, "bytesEach");
        Group tuned = new Group("actors-tuned", "Pekko tuned", "tuned", LocalBenchmark.class, SCORE);
        Group remote = new Group("remote", "Artery", "pekko", RemoteBenchmark.class, SCORE);
        List<Comparison> tunedSavina = createSavinaComparisons(tuned);
        List<Comparison> rows = new ArrayList<>();
        createSavinaComparisons(local).forEach(comparison -> rows.add(comparison.withTarget(2)));
        rows.add(local.compareMetric("ask", "measureAsk", THOUSANDS_PER_SECOND));
        rows.add(idle.compareMetric("idle-memory", "measureIdleMemory", BYTES).withTarget(1.5));
        rows.addAll(tunedSavina);
        rows.add(Comparison.ofGeometricMean("actors-tuned/mean", tunedSavina).withTarget(1.5));
        rows.add(remote.compareThroughput("one-way", "measureOneWay").withTarget(2));
        rows.add(remote.compareMetric("round-trip", "measureRoundTrip", THOUSANDS_PER_SECOND));
        return rows;
    }

    static Comparison createSimulatorComparison() {
        Metric speed = new JmhFork(SimulatorBenchmark.class, "measureHeartbeats", "workbook").getMetric(SCORE);
        return Comparison.of("simulator/heartbeats", "real time", TIMES_REAL_TIME, speed, REAL_TIME.getMetric(SCORE))
                .withTarget(10_000);
    }

    private static List<Comparison> createSavinaComparisons(Group group) {
        return List.of(
                group.compareThroughput("ping-pong", "measurePingPong"),
                group.compareThroughput("counting", "measureCounting"),
                group.compareThroughput("ring", "measureRing"),
                group.compareThroughput("fork-join-create", "measureCreation"),
                group.compareThroughput("fork-join-throughput", "measureThroughput"));
    }
}
