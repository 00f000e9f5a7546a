package workbook.actors.demo;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Props;
import workbook.kit.host.RealHost;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;

/** Measures the latency of fast handlers behind slow ones, on a single thread and on actors. */
final class HeadOfLineBlockingDemo {
    private static final Duration SLOW_HANDLER_DURATION = Duration.ofMillis(300);
    private static final int FAST_HANDLER_COUNT = 5;
    private static final int POOL_THREADS = 2;

    /** Runs each {@link Runnable} that it receives, in its handler or on the I/O executor. */
    private static final class TaskRunnerActor extends Actor {
        private final boolean offloads;

        TaskRunnerActor(boolean offloads) {
            this.offloads = offloads;
        }

        @Override
        public void receive(Object message) {
            if (message instanceof Runnable task) {
                if (offloads) {
                    context().runBlocking(Executors.callable(task, "done"), failure -> "failed");
                } else {
                    task.run();
                }
            }
        }
    }

    private HeadOfLineBlockingDemo() {}

    static void run(ActorEngine engine, PrintWriter out) throws InterruptedException {
        out.printf(
                "A slow handler takes %d ms. How long do %d fast handlers wait behind it?%n",
                SLOW_HANDLER_DURATION.toMillis(), FAST_HANDLER_COUNT);
        try (RealHost host = RealHost.builder("dispatcher").threadCount(1).start()) {
            printLatency(
                    out, "one queue and one thread, 1 slow", measureMaxLatency(1, host.executor(), host.executor()));
        }
        printLatency(out, "actors on 2 threads, 1 slow", measureActorLatency(engine, 1, false));
        printLatency(out, "actors on 2 threads, 2 slow", measureActorLatency(engine, POOL_THREADS, false));
        printLatency(out, "the same 2, using runBlocking", measureActorLatency(engine, POOL_THREADS, true));
    }

    private static Duration measureActorLatency(ActorEngine engine, int slowHandlers, boolean offload)
            throws InterruptedException {
        try (RealHost host =
                RealHost.builder("actors").threadCount(POOL_THREADS).start()) {
            ActorSystem system = engine.start(host, ActorSystemSettings.of("stall"));
            return measureMaxLatency(
                    slowHandlers,
                    task -> system.actorOf(Props.of(() -> new TaskRunnerActor(offload)))
                            .tell(task),
                    task -> system.actorOf(Props.of(() -> new TaskRunnerActor(false)))
                            .tell(task));
        }
    }

    private static Duration measureMaxLatency(int slowHandlers, Executor slow, Executor fast)
            throws InterruptedException {
        for (int i = 0; i < slowHandlers; i++) {
            CompletableFuture<Void> started = new CompletableFuture<>();
            slow.execute(() -> {
                started.complete(null);
                simulateSlowHandler();
            });
            DemoFutures.awaitResult(started, "a slow handler to begin");
        }
        Clock clock = Clock.createSystemClock();
        List<CompletableFuture<MonotonicTime>> handled = Stream.generate(
                        () -> CompletableFuture.supplyAsync(clock::now, fast))
                .limit(FAST_HANDLER_COUNT)
                .toList();
        List<MonotonicTime> handledTimes = new ArrayList<>();
        for (CompletableFuture<MonotonicTime> future : handled) {
            handledTimes.add(DemoFutures.awaitResult(future, "a fast handler"));
        }
        return Collections.max(handledTimes).durationSince(MonotonicTime.START);
    }

    private static void simulateSlowHandler() {
        try {
            Thread.sleep(SLOW_HANDLER_DURATION.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void printLatency(PrintWriter out, String design, Duration latency) {
        String bar = "#".repeat((int) Math.min(30, latency.toMillis() / 15));
        out.println(
                "  %-34s%5d ms  %s".formatted(design, latency.toMillis(), bar).stripTrailing());
    }
}
