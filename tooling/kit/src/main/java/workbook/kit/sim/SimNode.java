package workbook.kit.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import workbook.kit.Plural;
import workbook.kit.host.Host;
import workbook.kit.storage.Storage;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;

/** A simulated machine. Its disk persists across restarts, and each new process gets a new {@link Host}. */
public final class SimNode {
    private static final TimeRange TASK_DELAY = TimeRange.of(Duration.ofNanos(1_000), Duration.ofNanos(50_000));
    private static final TimeRange DEFAULT_IO_TIME = TimeRange.of(Duration.ofMillis(1), Duration.ofMillis(20));

    private final SimContext context;
    private final String name;
    private final Consumer<Host> entryPoint;
    private final SimDisk disk;
    private final SeededRandom timingRandom;
    // Preserved across restarts, so that a new process does not generate the same random ids again.
    private final Map<String, SeededRandom> randoms = new HashMap<>();
    private final List<ScheduledEvent> deferredEvents = new ArrayList<>();
    private TimeRange ioTime = DEFAULT_IO_TIME;
    private @Nullable SimHost process;
    private boolean exited;
    private boolean paused;
    private int slowdown = 1;
    private int startCount;
    private long stateChangeNanos;

    SimNode(SimContext context, String name, Consumer<Host> entryPoint) {
        this.context = context;
        this.name = name;
        this.entryPoint = entryPoint;
        this.disk = new SimDisk(context, name);
        this.timingRandom = SeededRandom.of(context.seed, "timing", name);
    }

    public String getName() {
        return name;
    }

    /** Returns whether a process exists, even a paused one. */
    public boolean isUp() {
        return process != null;
    }

    public boolean isPaused() {
        return paused && isUp();
    }

    /** Returns the number of process starts, including the current one. */
    public int getStartCount() {
        return startCount;
    }

    /** Returns the time since the last start or resume, or zero while the node is down or paused. */
    public Duration getUptime() {
        return isUp() && !paused ? Duration.ofNanos(context.eventQueue.nowNanos() - stateChangeNanos) : Duration.ZERO;
    }

    /** Returns the time since the process terminated, or zero while the node is up. */
    public Duration getDowntime() {
        return isUp() ? Duration.ZERO : Duration.ofNanos(context.eventQueue.nowNanos() - stateChangeNanos);
    }

    /** Returns the node's storage without fault injection, so that a scenario can inspect or corrupt it. */
    public Storage getFiles() {
        return disk.getFiles();
    }

    /** Sets the duration of later {@link Host#io} tasks. The default is 1 to 20 ms. */
    public SimNode setIoLatency(Duration min, Duration max) {
        ioTime = TimeRange.of(min, max);
        return this;
    }

    /** Terminates the process normally. Only {@link Fault#ofRestart} starts the node again. */
    public void exit() {
        if (isUp()) {
            traceTransition("exits");
            exited = true;
            terminateProcess();
        }
    }

    @Nullable
    SimHost getProcess() {
        return process;
    }

    SimDisk getDisk() {
        return disk;
    }

    SeededRandom getRandom(String purpose) {
        return randoms.computeIfAbsent(purpose, _ -> SeededRandom.of(context.seed, "node", name, purpose));
    }

    long sampleTaskDelay() {
        return TASK_DELAY.sampleNanos(timingRandom) * slowdown;
    }

    long sampleIoDelay() {
        return ioTime.sampleNanos(timingRandom) * slowdown;
    }

    /** Defers {@code event} and returns true if the node is paused. */
    boolean deferIfPaused(ScheduledEvent event) {
        return paused && deferredEvents.add(event);
    }

    void startProcess() {
        SimHost host = new SimHost(context, this);
        process = host;
        exited = false;
        startCount++;
        stateChangeNanos = context.eventQueue.nowNanos();
        traceTransition(startCount == 1 ? "boots" : "boots again");
        host.runTask(() -> entryPoint.accept(host));
    }

    void killProcess() {
        if (isUp()) {
            terminateProcess();
            disk.simulateCrash();
        }
    }

    void applyFaultState(boolean down, boolean newPaused, int newSlowdown) {
        slowdown = newSlowdown;
        if (down) {
            killProcess();
        }
        if (paused != newPaused) {
            paused = newPaused;
            if (isUp()) {
                stateChangeNanos = context.eventQueue.nowNanos();
                resumeDeferredEvents();
            }
        }
        if (!down && !isUp() && !exited) {
            startProcess();
        }
    }

    private void terminateProcess() {
        SimHost oldProcess = process;
        process = null;
        stateChangeNanos = context.eventQueue.nowNanos();
        if (oldProcess != null) {
            oldProcess.terminate();
        }
        // Run the deferred events, so that unread frames are reported as lost.
        context.eventQueue.scheduleFirst(deferredEvents);
        deferredEvents.clear();
    }

    /** Schedules the deferred events in random order, preserving the order of the timers and of each connection. */
    private void resumeDeferredEvents() {
        deferredEvents.removeIf(event -> event.cancelled);
        if (deferredEvents.isEmpty()) {
            return;
        }
        IdentityHashMap<Object, Integer> priorities = new IdentityHashMap<>();
        priorities.put(
                SimHost.TIMER_ORDERING_KEY, timingRandom.nextBoolean() ? Integer.MIN_VALUE : timingRandom.nextInt());
        deferredEvents.forEach(
                event -> priorities.computeIfAbsent(event.getOrderingKey(), orderingKey -> timingRandom.nextInt()));
        deferredEvents.sort(Comparator.comparingInt(event -> priorities.getOrDefault(event.getOrderingKey(), 0)));
        long frames = deferredEvents.stream()
                .filter(SimTransport.FrameDelivery.class::isInstance)
                .count();
        long timers = deferredEvents.stream()
                .filter(event -> SimHost.TIMER_ORDERING_KEY.equals(event.getOrderingKey()))
                .count();
        String text =
                "resumes with " + Plural.of(frames, "frame") + " unread and " + Plural.of(timers, "timer") + " overdue";
        context.getTrace(name).recordEvent(Trace.Kind.TRANSITION, name, text, TraceKeys.FAULT, Fault.Kind.PAUSE.name());
        context.eventQueue.scheduleFirst(deferredEvents);
        deferredEvents.clear();
    }

    private void traceTransition(String text) {
        context.getTrace(name).recordEvent(Trace.Kind.TRANSITION, name, text);
    }
}
