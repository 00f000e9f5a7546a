package workbook.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Samples real threads on a fake clock, so no test waits for a timeout. */
class WatchdogTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private Thread thread;
    private Duration elapsed = Duration.ZERO;

    @AfterEach
    void stopThread() throws InterruptedException {
        thread.interrupt();
        thread.join();
    }

    @Test
    void reportsHangForTimedWaitOnIdleMachine() {
        startTimedWait();

        assertThat(sampleUntilTimeout(Watchdog.POLL_INTERVAL))
                .isEqualTo(new Watchdog.Timeout("Timed out after 10 s.", false));
        assertThat(elapsed).isEqualTo(TIMEOUT);
    }

    @Test
    void reportsStarvationUnderHighSchedulingLatency() {
        startTimedWait();

        assertThat(sampleUntilTimeout(Watchdog.POLL_INTERVAL.multipliedBy(3)).starved())
                .isTrue();
    }

    @Test
    void reportsStarvationForRunnableThreadWithoutCpuTime() throws IOException {
        Pipe pipe = Pipe.open();
        try (var _ = pipe.sink();
                Pipe.SourceChannel source = pipe.source()) {
            // Like a starved thread, a thread in a blocking read is RUNNABLE and gets no CPU time.
            startThread(() -> source.read(ByteBuffer.allocate(1)));

            assertThat(sampleUntilTimeout(Watchdog.POLL_INTERVAL).starved()).isTrue();
            assertThat(elapsed).isEqualTo(Duration.ofSeconds(90));
        }
    }

    private void startTimedWait() {
        startThread(() -> new Semaphore(0).tryAcquire(1, TimeUnit.DAYS));
        Await.waitUntil("the thread waits", () -> thread.getState() == Thread.State.TIMED_WAITING);
    }

    private void startThread(Callable<?> task) {
        thread = Thread.ofPlatform().daemon().start(new FutureTask<>(task));
    }

    private Watchdog.Timeout sampleUntilTimeout(Duration samplePeriod) {
        Watchdog watchdog = new Watchdog(TIMEOUT, () -> elapsed.toNanos());
        Optional<Watchdog.Timeout> timeout = Optional.empty();
        while (timeout.isEmpty()) {
            elapsed = elapsed.plus(samplePeriod);
            timeout = watchdog.checkThreads(List.of(thread));
        }
        return timeout.get();
    }
}
