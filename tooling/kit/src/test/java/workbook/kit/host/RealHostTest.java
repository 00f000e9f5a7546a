package workbook.kit.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;
import workbook.kit.net.QueueingFrameListener;
import workbook.kit.time.MonotonicTime;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RealHostTest {
    private static final Address ANY_PORT = new Address("127.0.0.1", 0);

    private final RealHost host = RealHost.builder("subject").threadCount(2).start();
    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    private final List<Executor> executors =
            List.of(host.executor(), host.io(), task -> host.scheduler().schedule(Duration.ZERO, task));

    @AfterEach
    void closeHost() {
        host.close();
    }

    @Test
    void startsThreadsLazily() {
        host.network();
        assertThat(getHostThreads()).isEmpty();
    }

    @Test
    void runsTasksOnNamedDaemonThreadsUntilClosed() throws Exception {
        executors.forEach(executor ->
                executor.execute(() -> events.add(Thread.currentThread().getName())));
        host.network().listen(ANY_PORT, new QueueingFrameListener());

        assertThat(List.of(events.take(), events.take(), events.take()))
                .containsExactlyInAnyOrder("subject-pool-1", "subject-io-1", "subject-timer-1");
        assertThat(getHostThreads()).allMatch(Thread::isDaemon);
        host.close();
        assertThat(getHostThreads()).isEmpty();
    }

    @Test
    void preventsStarvationBySelfResubmittingTasks() throws Exception {
        IntStream.range(0, 4).forEach(i -> resubmitIndefinitely());
        for (int i = 0; i < 20; i++) {
            host.executor().execute(() -> events.add("external task"));
            assertThat(events.take()).isEqualTo("external task");
        }
    }

    @Test
    void allowsTaskToAwaitItsSubtask() throws Exception {
        assertTasksCanAwaitSubtasks();
    }

    private void assertTasksCanAwaitSubtasks() throws InterruptedException {
        for (int round = 0; round < 50; round++) {
            host.executor().execute(this::submitAndAwaitSubtask);
            assertThat(events.take()).isEqualTo("waited");
        }
    }

    @Test
    void allowsTaskToAwaitItsSubtaskWhileOtherThreadIsBusy() throws Exception {
        resubmitIndefinitely();
        assertTasksCanAwaitSubtasks();
    }

    @Test
    void allowsFrameListenerToAwaitItsSubtask() throws Exception {
        Address address = host.network().listen(ANY_PORT, new FrameListener() {
            @Override
            public void onFrame(Connection from, byte[] frame) {
                submitAndAwaitSubtask();
            }

            @Override
            public void onClosed(Connection connection, String reason) {}
        });
        host.network().connect(address, new QueueingFrameListener()).send(new byte[] {'x'});

        assertThat(events.take()).isEqualTo("waited");
    }

    @Test
    void runsQueuedTaskWheneverPoolThreadIsIdle() {
        // A round completes only if each of the four workers runs a task, whether it was blocked or spinning.
        Phaser barrier = new Phaser(5);
        try (RealHost fourThreadHost =
                RealHost.builder("subject-wide").threadCount(4).start()) {
            for (int round = 0; round < 1_000; round++) {
                IntStream.range(0, 4).forEach(i -> fourThreadHost.executor().execute(barrier::arriveAndAwaitAdvance));
                barrier.arriveAndAwaitAdvance();
            }
            assertThat(getHostThreads()).hasSize(4);
        }
    }

    @Test
    void runsEachConcurrentlySubmittedTaskOnce() {
        Semaphore completedTasks = new Semaphore(0);
        IntStream.range(0, 50_000).parallel().forEach(i -> host.executor().execute(completedTasks::release));
        completedTasks.acquireUninterruptibly(50_000);
        host.close();
        assertThat(completedTasks.availablePermits()).isZero();
    }

    @Test
    void reportsUncaughtExceptionAndRunsNextTask() throws Exception {
        for (Executor executor : executors) {
            executor.execute(() -> {
                Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> events.add(e.getMessage()));
                throw new AssertionError("task failure");
            });
            assertThat(events.take()).isEqualTo("task failure");
            executor.execute(() -> events.add("next"));
            assertThat(events.take()).isEqualTo("next");
        }
    }

    @Test
    void clearsInterruptFlagBetweenTasks() throws Exception {
        try (RealHost singleThreadHost =
                RealHost.builder("single").threadCount(1).start()) {
            singleThreadHost.executor().execute(() -> Thread.currentThread().interrupt());
            singleThreadHost
                    .executor()
                    .execute(() ->
                            events.add("interrupted: " + Thread.currentThread().isInterrupted()));
            assertThat(events.take()).isEqualTo("interrupted: false");
        }
    }

    @Test
    void runsTimerAfterDelayUnlessCancelled() throws Exception {
        MonotonicTime start = host.clock().now();
        host.scheduler().schedule(Duration.ZERO, () -> {
            host.scheduler()
                    .schedule(Duration.ZERO, () -> events.add("cancelled"))
                    .cancel();
            host.scheduler().schedule(Duration.ofMillis(20), () -> events.add("due"));
        });

        assertThat(events.take()).isEqualTo("due");
        assertThat(host.clock().now().durationSince(start)).isGreaterThanOrEqualTo(Duration.ofMillis(20));
    }

    @Test
    void runsTimersInDeadlineOrder() throws Exception {
        host.scheduler().schedule(Duration.ofDays(1), () -> events.add("tomorrow"));
        host.scheduler().schedule(Duration.ZERO, () -> events.add("now"));
        host.scheduler().schedule(Duration.ofMillis(120), () -> events.add("later"));

        assertThat(List.of(events.take(), events.take())).containsExactly("now", "later");
    }

    @Test
    void pauseDefersTasksAndFramesUntilResume() throws Exception {
        QueueingFrameListener listener = new QueueingFrameListener();
        Address address = host.network().listen(ANY_PORT, listener);
        try (RealHost peer = RealHost.builder("peer").start()) {
            Connection connection = peer.network().connect(address, new QueueingFrameListener());
            host.pause();
            executors.forEach(executor -> executor.execute(() -> events.add("task")));
            connection.send(new byte[] {'x'});
            awaitPausedThreads(4);
            assertThat(host.isPaused()).isTrue();
            assertThat(events).isEmpty();
            assertThat(listener.isEmpty()).isTrue();

            host.resume();
            assertThat(List.of(events.take(), events.take(), events.take())).containsOnly("task");
            assertThat(listener.awaitFrameText()).isEqualTo("x");
        }
    }

    @Test
    void closeDiscardsPendingTasksOfPausedHost() {
        host.pause();
        executors.forEach(executor -> executor.execute(() -> events.add("waited")));
        awaitPausedThreads(3);
        host.close();
        executors.forEach(executor -> executor.execute(() -> events.add("late")));

        assertThat(getHostThreads()).isEmpty();
        assertThat(events).isEmpty();
    }

    @Test
    void closeInterruptsBlockedTasks() throws Exception {
        host.io().execute(() -> {
            try {
                events.add("blocked");
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                events.add("interrupted");
            }
        });
        events.take();
        host.close();
        assertThat(events).containsExactly("interrupted");
    }

    @Test
    void closeFromPoolThreadDoesNotInterruptCaller() throws Exception {
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        host.executor().execute(() -> {
            host.close();
            interrupted.complete(Thread.currentThread().isInterrupted());
        });
        assertThat(interrupted.get()).isFalse();
    }

    private void resubmitIndefinitely() {
        host.executor().execute(this::resubmitIndefinitely);
    }

    private void submitAndAwaitSubtask() {
        CompletableFuture.runAsync(() -> {}, host.executor()).join();
        events.add("waited");
    }

    private static void awaitPausedThreads(int count) {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(5))
                .until(() -> getHostThreads().stream()
                                .filter(RealHostTest::isBlockedOnPauseLatch)
                                .count()
                        == count);
    }

    private static boolean isBlockedOnPauseLatch(Thread thread) {
        return List.of(thread.getStackTrace()).stream()
                .anyMatch(frame -> frame.getClassName().equals(PauseLatch.class.getName()));
    }

    private static List<Thread> getHostThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("subject-"))
                .toList();
    }
}
