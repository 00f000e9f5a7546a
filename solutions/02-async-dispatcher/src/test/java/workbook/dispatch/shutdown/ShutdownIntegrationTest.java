package workbook.dispatch.shutdown;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.ErrorPolicy.ErrorAction;
import workbook.dispatch.fixtures.TextEvent;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.testkit.Await;

/** Tests exercise 2.5 with the real dispatcher, which the exercise's own tests replace with a fake. */
@Timeout(60)
class ShutdownIntegrationTest {
    private static final Duration LONG_TIMEOUT = Duration.ofHours(1);

    private final AtomicInteger handledCount = new AtomicInteger();
    private final DrainableDispatcher drainingDispatcher = new DrainingDispatcher(
            event -> postNextEvent(),
            handler -> DispatchComponentFactory.createDispatcher(handler, (event, error) -> ErrorAction.STOP));

    private void postNextEvent() {
        if (handledCount.incrementAndGet() < 10_000) {
            drainingDispatcher.post(new TextEvent("next"));
        }
    }

    @Test
    void drainHandlesAWholeChainOfEvents() throws InterruptedException {
        drainingDispatcher.post(new TextEvent("first"));
        drainingDispatcher.start();

        assertThat(drainingDispatcher.drainAndStop(LONG_TIMEOUT)).isTrue();
        assertThat(drainingDispatcher.awaitTermination(LONG_TIMEOUT)).isTrue();
        assertThat(handledCount).hasValue(10_000);
    }

    @Test
    void aParkedDispatcherHandlesNoEventPostedAfterStop() throws Exception {
        for (int round = 0; round < 100; round++) {
            AtomicInteger handledCount = new AtomicInteger();
            CompletableFuture<Thread> handlerThread = new CompletableFuture<>();
            Dispatcher dispatcher = DispatchComponentFactory.createDispatcher(
                    _ -> {
                        handledCount.incrementAndGet();
                        handlerThread.complete(Thread.currentThread());
                    },
                    (_, _) -> ErrorAction.STOP);
            dispatcher.post(new TextEvent("first"));
            dispatcher.start();
            Thread thread = handlerThread.get();
            Await.waitUntil("the dispatcher thread parks", () -> thread.getState() == Thread.State.WAITING);

            dispatcher.stop();
            dispatcher.post(new TextEvent("late"));

            assertThat(dispatcher.awaitTermination(LONG_TIMEOUT)).isTrue();
            assertThat(handledCount).as("events handled in round %d", round).hasValue(1);
        }
    }

    @Test
    void endsTheDispatcherThreadWhileExitIsRunning() throws Exception {
        CompletableFuture<Throwable> exiting = new CompletableFuture<>();
        CompletableFuture<Void> hooksDone = new CompletableFuture<>();
        Dispatcher dispatcher = DispatchComponentFactory.createDispatcher(
                DispatchComponentFactory.createRegistry(), new ExitOnError(error -> {
                    exiting.complete(error);
                    hooksDone.join();
                }));

        dispatcher.start();
        dispatcher.post(new TextEvent("unhandled"));

        assertThat(exiting.get()).hasMessageContaining("No handler");
        assertThat(dispatcher.awaitTermination(LONG_TIMEOUT)).isTrue();
        hooksDone.complete(null);
    }
}
