package workbook.testkit;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;
import workbook.kit.Todo;

/**
 * One exercise test, from its constructor to its last {@code @AfterEach}. The test code runs on a separate thread that
 * JUnit's thread monitors, so that a hang or a crash can always be reported.
 */
public final class RunningTest {
    private static final Duration TEST_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration WAIT_TIMEOUT = Duration.ofSeconds(10);

    /** The current phase of the test: its {@code timeout} (zero for none), and the condition that it polls, if any. */
    private record Phase(
            Duration timeout,
            @Nullable String awaitedCondition,
            @Nullable Thread poller) {}

    private static volatile @Nullable RunningTest current;

    private final TestThreads threads = new TestThreads();
    private final CompletableFuture<Throwable> firstFailure = new CompletableFuture<>();
    private final Thread.@Nullable UncaughtExceptionHandler previousHandler;
    private final Consumer<Todo> previousListener;
    private final Object unmonitoredLock = new Object();
    private volatile Phase phase = createDefaultPhase();

    private RunningTest() {
        previousHandler = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler(this::handleUncaught);
        previousListener = Todo.setListener(todo -> handleUncaught(Thread.currentThread(), todo));
    }

    /** Restarts the current test's timeouts. A test that runs many seeds or cases calls this before each one. */
    public static void resetTimeouts() {
        RunningTest test = current;
        if (test != null) {
            test.phase = createDefaultPhase();
        }
    }

    static RunningTest start() {
        RunningTest test = new RunningTest();
        current = test;
        return test;
    }

    static Optional<RunningTest> getCurrent() {
        return Optional.ofNullable(current);
    }

    /** Runs {@code loop}, which only polls for {@code awaited}. The watchdog ignores the polling thread. */
    static void runPollingLoop(String awaited, Runnable loop) {
        runInPhase(new Phase(WAIT_TIMEOUT, awaited, Thread.currentThread()), loop);
    }

    /**
     * Runs {@code work}, which detects its own hangs. A failure is reported only after {@code work} returns, because
     * threads that it starts later would be attributed to the next test. Public because the CLI loads
     * {@link Interleavings} with another class loader.
     */
    public static void runUnmonitored(Runnable work) {
        RunningTest test = current;
        if (test == null) {
            work.run();
            return;
        }
        synchronized (test.unmonitoredLock) {
            if (!test.firstFailure.isDone()) {
                runInPhase(new Phase(Duration.ZERO, null, null), work);
            }
        }
    }

    /**
     * Fails the current test, if there is one, because {@link #runUnmonitored} work exceeded its own wall-clock {@code
     * timeout}. That is a hang if one of the test's threads sleeps, and otherwise inconclusive.
     */
    public static void reportTimeout(Duration timeout) {
        RunningTest test = current;
        if (test == null) {
            return;
        }
        if (ThreadSnapshot.takeAll(test.threads.getStartedThreads(), 12).stream()
                .anyMatch(ThreadSnapshot::isSleeping)) {
            test.reportStall(
                    ExerciseFailedError.Kind.HANG, "The test hangs. Timed out after " + timeout.toSeconds() + " s.");
        } else {
            test.reportStall(
                    ExerciseFailedError.Kind.STARVED,
                    Watchdog.Timeout.ofStarvation(timeout).reason());
        }
    }

    private static void runInPhase(Phase phase, Runnable work) {
        RunningTest test = current;
        if (test != null) {
            test.phase = phase;
        }
        try {
            work.run();
        } finally {
            if (test != null) {
                test.phase = createDefaultPhase();
            }
        }
    }

    private static Phase createDefaultPhase() {
        return new Phase(TEST_TIMEOUT, null, null);
    }

    /** Runs {@code method}, and returns when it completes or when the test fails on any thread. */
    void runMethod(Executable method) throws InterruptedException {
        CompletableFuture<Void> completion = new CompletableFuture<>();
        if (!firstFailure.isDone()) {
            var _ = firstFailure.thenRun(() -> completion.complete(null));
        }
        phase = createDefaultPhase();
        Thread thread = Thread.ofPlatform().name("test").daemon().start(() -> {
            try {
                method.execute();
            } catch (Throwable thrown) {
                firstFailure.complete(thrown);
            }
            completion.complete(null);
        });
        monitorUntilDone(completion);
        if (firstFailure.isDone()) {
            synchronized (unmonitoredLock) {
                thread.interrupt();
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // A new Phase instance restarts the timeouts, even if it is equal.
    private void monitorUntilDone(CompletableFuture<Void> completion) throws InterruptedException {
        Phase monitoredPhase = phase;
        Watchdog watchdog = new Watchdog(monitoredPhase.timeout());
        while (!awaitOneInterval(completion)) {
            if (monitoredPhase != phase) {
                monitoredPhase = phase;
                watchdog = new Watchdog(monitoredPhase.timeout());
            }
            if (monitoredPhase.timeout().isZero()) {
                continue;
            }
            Thread poller = monitoredPhase.poller();
            List<Thread> others = threads.getUsedThreads().stream()
                    .filter(thread -> !thread.equals(poller))
                    .toList();
            Optional<Watchdog.Timeout> timeout = watchdog.checkThreads(others);
            if (timeout.isPresent()) {
                String summary = monitoredPhase.awaitedCondition() == null
                        ? "The test hangs. "
                        : "Timed out waiting until " + monitoredPhase.awaitedCondition() + ".\n";
                reportStall(
                        timeout.get().starved() ? ExerciseFailedError.Kind.STARVED : ExerciseFailedError.Kind.HANG,
                        summary + timeout.get().reason());
                return;
            }
        }
    }

    private static boolean awaitOneInterval(CompletableFuture<Void> completion) throws InterruptedException {
        try {
            completion.get(Watchdog.POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException | ExecutionException stillRunning) {
            return false;
        }
    }

    /** Waits for the test's threads to terminate, since pool threads terminate shortly after the shutdown. */
    void checkNoThreadLeaks() throws InterruptedException {
        Watchdog watchdog = new Watchdog(WAIT_TIMEOUT);
        for (List<Thread> leaked = threads.getStartedThreads();
                !leaked.isEmpty() && !firstFailure.isDone();
                leaked = threads.getStartedThreads()) {
            Thread first = leaked.get(0);
            first.join(Watchdog.POLL_INTERVAL.toMillis());
            // The used threads include the carrier threads, which account for the CPU time of virtual threads.
            Optional<Watchdog.Timeout> timeout =
                    first.isAlive() ? watchdog.checkThreads(threads.getUsedThreads()) : Optional.empty();
            if (timeout.isPresent() && timeout.get().starved()) {
                reportStall(ExerciseFailedError.Kind.STARVED, timeout.get().reason());
            } else if (timeout.isPresent()) {
                reportStall(ExerciseFailedError.Kind.LEAK, "Thread leak: a thread is still running after the test.");
            }
        }
    }

    /** Returns the first failure on any thread. */
    Optional<Throwable> getFirstFailure() {
        return Optional.ofNullable(firstFailure.getNow(null));
    }

    /** Interrupts leaked threads, suppresses their exceptions, and restores the global handlers. */
    void close() {
        for (Thread leaked : threads.getStartedThreads()) {
            leaked.setUncaughtExceptionHandler((thread, ignored) -> {});
            leaked.interrupt();
        }
        Todo.setListener(previousListener);
        Thread.setDefaultUncaughtExceptionHandler(previousHandler);
        current = null;
    }

    private void reportStall(ExerciseFailedError.Kind kind, String summary) {
        String report = ThreadReport.formatThreads(ThreadSnapshot.takeAll(threads.getStartedThreads(), 200));
        firstFailure.complete(new TestStalledException(kind, summary + report));
    }

    private void handleUncaught(Thread thread, Throwable thrown) {
        if (threads.isUsedByTest(thread)) {
            // A stack trace is resolved lazily, and loses its line numbers once Lincheck has restored the classes.
            var _ = thrown.getStackTrace();
            firstFailure.complete(thrown);
        }
    }
}
