package workbook.integrations.benchmarks.actors;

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

/** Sends small CBOR messages over TCP. The warm-up is longer because the JIT compiler has more code to compile. */
@State(Scope.Benchmark)
@Warmup(iterations = 6, time = 1)
@Measurement(iterations = 2, time = 1)
@SuppressWarnings("NullAway.Init") // JMH injects the parameter and calls start
public class RemoteBenchmark {
    private static final int MESSAGE_COUNT = 50_000;
    private static final int ROUND_TRIPS = 500;

    /** Three bursts of this size fit in Artery's outbound queue of 3,072 messages. */
    private static final int BURST_SIZE = 1_000;

    private static final int MAX_BURSTS_IN_FLIGHT = 3;

    @Param({"workbook", "pekko"})
    String implementation;

    private final ResultLatch resultLatch = new ResultLatch();
    private RemotePair systems;

    @Setup
    public void start() {
        systems = implementation.equals("workbook") ? new WorkbookRemotePair() : new PekkoRemotePair();
    }

    @TearDown
    public void stop() {
        systems.close();
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGE_COUNT)
    public void measureOneWay() throws InterruptedException {
        systems.startSending(new BurstSender(MESSAGE_COUNT, BURST_SIZE, MAX_BURSTS_IN_FLIGHT, resultLatch));
        resultLatch.awaitResult(MESSAGE_COUNT);
    }

    @Benchmark
    @OperationsPerInvocation(ROUND_TRIPS)
    public void measureRoundTrip() throws InterruptedException {
        systems.startSending(new BurstSender(ROUND_TRIPS, 1, 1, resultLatch));
        resultLatch.awaitResult(ROUND_TRIPS);
    }
}
