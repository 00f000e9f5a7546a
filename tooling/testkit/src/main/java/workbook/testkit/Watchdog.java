package workbook.testkit;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * Detects a hang by sampling a test's threads periodically. It measures samples and CPU time instead of wall-clock
 * time, so that a busy or suspended machine does not cause a failure. Not thread-safe.
 */
final class Watchdog {
    static final Duration POLL_INTERVAL = Duration.ofMillis(25);

    /** Timeouts are disabled under a debugger, because a thread at a breakpoint appears to hang. */
    static final boolean DEBUGGING = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(argument -> argument.startsWith("-agentlib:jdwp") || argument.startsWith("-Xrunjdwp"));

    private static final Duration STALL_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration MAX_CPU_TIME = Duration.ofSeconds(10);

    /** Reached only if threads are runnable but get less than {@link #MAX_CPU_TIME} of CPU time. */
    private static final Duration STARVATION_TIMEOUT = Duration.ofSeconds(90);

    /** An expired timeout. If {@code starved}, correct code could also have reached it. */
    record Timeout(String reason, boolean starved) {
        static Timeout ofStarvation(Duration elapsed) {
            return new Timeout(
                    "Timed out after " + elapsed.toSeconds() + " s with too little CPU time, so this result is "
                            + "inconclusive. Run it again when the machine is less busy.",
                    true);
        }
    }

    private final Duration timeout;
    private final LongSupplier nanoClock;
    private final long startNanos;
    private Duration idleTime = Duration.ZERO;
    private Duration elapsedTime = Duration.ZERO;
    private Duration stalledTime = Duration.ZERO;
    private Duration cpuTime = Duration.ZERO;
    private long lastCpuNanos = -1;
    private long lastWaitCount = -1;

    /** {@code timeout} applies to the time in which no thread is runnable, so waiting for a CPU does not count. */
    Watchdog(Duration timeout) {
        this(timeout, System::nanoTime);
    }

    Watchdog(Duration timeout, LongSupplier nanoClock) {
        this.timeout = timeout;
        this.nanoClock = nanoClock;
        this.startNanos = nanoClock.getAsLong();
    }

    /**
     * Takes one sample of {@code threads}, and returns the expired timeout, if any. Call it every
     * {@link #POLL_INTERVAL}.
     */
    Optional<Timeout> checkThreads(List<Thread> threads) {
        if (DEBUGGING) {
            return Optional.empty();
        }
        List<ThreadSnapshot> states = ThreadSnapshot.takeAll(threads, 12);
        long waitCount = states.stream().mapToLong(ThreadSnapshot::waitCount).sum();
        long cpuNanos = TestThreads.getCpuNanos(threads);
        boolean stalled = waitCount == lastWaitCount && states.stream().allMatch(Watchdog::isWaitingIndefinitely);
        stalledTime = stalled ? stalledTime.plus(POLL_INTERVAL) : Duration.ZERO;
        cpuTime = cpuTime.plusNanos(lastCpuNanos < 0 ? 0 : Math.max(0, cpuNanos - lastCpuNanos));
        elapsedTime = elapsedTime.plus(POLL_INTERVAL);
        if (states.stream().noneMatch(thread -> thread.state() == Thread.State.RUNNABLE)) {
            idleTime = idleTime.plus(POLL_INTERVAL);
        }
        lastWaitCount = waitCount;
        lastCpuNanos = cpuNanos;

        if (stalledTime.compareTo(STALL_TIMEOUT) >= 0) {
            String reason = ThreadReport.isDeadlocked(states)
                    ? "Deadlock: each of these threads holds a lock that another needs."
                    : "Every thread is waiting, so none can wake another.";
            return Optional.of(new Timeout(reason, false));
        }
        if (cpuTime.compareTo(MAX_CPU_TIME) >= 0) {
            String reason = "CPU time exceeded " + MAX_CPU_TIME.toSeconds() + " s. Check for an infinite loop.";
            return Optional.of(new Timeout(reason, false));
        }
        if (idleTime.compareTo(timeout) < 0 && elapsedTime.compareTo(STARVATION_TIMEOUT) < 0) {
            return Optional.empty();
        }
        // An unparked thread appears to wait until it gets a CPU. That latency also delays each call of this method.
        Duration elapsed = Duration.ofNanos(nanoClock.getAsLong() - startNanos);
        boolean starved = idleTime.compareTo(timeout) < 0 || elapsed.compareTo(elapsedTime.multipliedBy(2)) > 0;
        return Optional.of(
                starved
                        ? Timeout.ofStarvation(elapsed)
                        : new Timeout("Timed out after " + timeout.toSeconds() + " s.", false));
    }

    private static boolean isWaitingIndefinitely(ThreadSnapshot thread) {
        return switch (thread.state()) {
            case WAITING, BLOCKED -> true;
            case TIMED_WAITING -> isIdleInPool(thread);
            default -> false;
        };
    }

    /** An idle pool thread's timed wait is only its keep-alive time. A scheduler thread's wait ends with a task. */
    private static boolean isIdleInPool(ThreadSnapshot thread) {
        String stack = thread.stack().toString();
        return stack.contains("ForkJoinPool.awaitWork")
                || (stack.contains("ThreadPoolExecutor.getTask") && !stack.contains("DelayedWorkQueue"));
    }
}
