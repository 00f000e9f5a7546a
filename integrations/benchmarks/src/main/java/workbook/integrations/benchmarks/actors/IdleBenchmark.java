package workbook.integrations.benchmarks.actors;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import workbook.integrations.benchmarks.harness.ResultLatch;

/** Measures the live heap per idle child actor, including its generated name. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@SuppressWarnings("NullAway.Init") // JMH injects the parameter and calls start
public class IdleBenchmark {
    private static final int ACTOR_COUNT = 200_000;

    @Param({"workbook", "pekko", "tuned"})
    String implementation;

    private final ResultLatch resultLatch = new ResultLatch();
    private ActorWorkloads<?, ?> workloads;

    /** The auxiliary counter that JMH reports with the score. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class HeapCounters {
        public double bytesEach;
    }

    /** Starts a few actors first, so that class loading is excluded from the measurement. */
    @Setup
    public void start() throws InterruptedException {
        workloads = ActorWorkloads.forImplementation(implementation, resultLatch);
        addActors(10);
    }

    @TearDown
    public void stop() {
        workloads.close();
    }

    @Benchmark
    public void measureIdleMemory(HeapCounters heap) throws InterruptedException {
        long before = measureLiveBytes();
        addActors(ACTOR_COUNT);
        heap.bytesEach = (double) (measureLiveBytes() - before) / ACTOR_COUNT;
    }

    private void addActors(int actorCount) throws InterruptedException {
        workloads.startIdleActors(actorCount);
        resultLatch.awaitResult(actorCount);
    }

    /** Returns the heap usage after a collection. Current usage would include thread-local allocation buffers. */
    private static long measureLiveBytes() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }
}
