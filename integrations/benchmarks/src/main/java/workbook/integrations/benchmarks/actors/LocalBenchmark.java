package workbook.integrations.benchmarks.actors;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import workbook.integrations.benchmarks.harness.ResultLatch;

/** Five Savina workloads at their default sizes, and {@code measureAsk}, on a running actor system. */
@State(Scope.Benchmark)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 2, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH injects the parameter and calls start
public class LocalBenchmark {
    private static final int ROUNDS = 40_000;
    private static final int INCREMENTS = 1_000_000;
    private static final int RING_ACTORS = 100;
    private static final int HOPS = 100_000;
    private static final int CREATED_ACTORS = 40_000;
    private static final int WORKERS = 60;
    private static final int MESSAGES_PER_WORKER = 10_000;

    @Param({"workbook", "pekko", "tuned"})
    String implementation;

    private final ResultLatch resultLatch = new ResultLatch();
    private ActorWorkloads<?, ?> workloads;
    private long requestId;

    @Setup
    public void start() {
        workloads = ActorWorkloads.forImplementation(implementation, resultLatch);
    }

    @TearDown
    public void stop() {
        workloads.close();
    }

    @Benchmark
    @OperationsPerInvocation(ROUNDS)
    public void measurePingPong() throws InterruptedException {
        workloads.runPingPong(ROUNDS);
        resultLatch.awaitResult(ROUNDS);
    }

    @Benchmark
    @OperationsPerInvocation(INCREMENTS)
    public void measureCounting() throws InterruptedException {
        workloads.runCounting(INCREMENTS);
        resultLatch.awaitResult(INCREMENTS);
    }

    @Benchmark
    @OperationsPerInvocation(HOPS)
    public void measureRing() throws InterruptedException {
        workloads.runRing(RING_ACTORS, HOPS);
        resultLatch.awaitResult(HOPS);
    }

    @Benchmark
    @OperationsPerInvocation(CREATED_ACTORS)
    public void measureCreation() throws InterruptedException {
        workloads.runForkJoin(CREATED_ACTORS, 1);
        resultLatch.awaitResult(CREATED_ACTORS);
    }

    @Benchmark
    @OperationsPerInvocation(WORKERS * MESSAGES_PER_WORKER)
    public void measureThroughput() throws InterruptedException {
        workloads.runForkJoin(WORKERS, MESSAGES_PER_WORKER);
        resultLatch.awaitResult(WORKERS * MESSAGES_PER_WORKER);
    }

    /** Sends requests from a non-actor thread, which waits for each reply before the next request. */
    @Benchmark
    public void measureAsk() throws InterruptedException {
        workloads.askEcho(++requestId).thenAccept(reply -> resultLatch.complete((Long) reply));
        resultLatch.awaitResult(requestId);
    }
}
