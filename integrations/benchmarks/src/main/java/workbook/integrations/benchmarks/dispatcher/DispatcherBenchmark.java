package workbook.integrations.benchmarks.dispatcher;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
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

/** Measures event throughput from posting to handling, and verifies the sum of the numbers in each batch. */
@State(Scope.Benchmark)
@Warmup(iterations = 2, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 2, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@OperationsPerInvocation(DispatcherBenchmark.BATCH_SIZE)
@SuppressWarnings("NullAway.Init") // JMH injects the parameter and calls start
public class DispatcherBenchmark {
    static final int BATCH_SIZE = 200_000;
    private static final int PRODUCERS = 4;

    @Param({"workbook", "hadoop"})
    String implementation;

    private final ExecutorService producers = Executors.newFixedThreadPool(PRODUCERS);
    private final ResultLatch resultLatch = new ResultLatch();
    private BenchmarkDispatcher dispatcher;
    private SummingHandler handler;

    /** A separate object, to avoid false sharing between the handler's fields and those that producers read. */
    private final class SummingHandler {
        private boolean chained;
        private int handledCount;
        private long sum;

        void handleEvent(int number) {
            sum += number;
            if (++handledCount == BATCH_SIZE) {
                long total = sum;
                handledCount = 0;
                sum = 0;
                resultLatch.complete(total);
            } else if (chained) {
                dispatcher.postEvent(number + 1);
            }
        }
    }

    @Setup
    public void start() {
        dispatcher = implementation.equals("workbook")
                ? new WorkbookBenchmarkDispatcher(resultLatch::completeExceptionally)
                : new HadoopBenchmarkDispatcher();
        handler = new SummingHandler();
        dispatcher.start(handler::handleEvent);
    }

    @TearDown
    public void stop() {
        producers.shutdown();
        dispatcher.close();
    }

    @Benchmark
    public void measureOneProducer() throws InterruptedException {
        postRange(0, BATCH_SIZE);
        awaitBatch();
    }

    @Benchmark
    public void measureFourProducers() throws InterruptedException {
        int eventsPerProducer = BATCH_SIZE / PRODUCERS;
        for (int producer = 0; producer < PRODUCERS; producer++) {
            int first = producer * eventsPerProducer;
            producers.execute(() -> postRange(first, first + eventsPerProducer));
        }
        awaitBatch();
    }

    /** Each handler call posts the next event, as one state machine does for another. */
    @Benchmark
    public void measureChain() throws InterruptedException {
        handler.chained = true;
        dispatcher.postEvent(0);
        awaitBatch();
    }

    private void postRange(int from, int to) {
        BenchmarkDispatcher target = dispatcher;
        for (int number = from; number < to; number++) {
            target.postEvent(number);
        }
    }

    private void awaitBatch() throws InterruptedException {
        resultLatch.awaitResult((long) BATCH_SIZE * (BATCH_SIZE - 1) / 2);
    }
}
