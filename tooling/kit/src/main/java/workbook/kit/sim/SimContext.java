package workbook.kit.sim;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceLog;

/** The components of one simulation, and its step loop. Not thread-safe. */
final class SimContext {
    /** The node name of trace events that belong to no node. */
    static final String SIMULATOR_NODE = "simulator";

    static final int MAX_STEPS_PER_SECOND = 1_000_000;
    private static final long NANOS_PER_SECOND = TimeUnit.SECONDS.toNanos(1);

    final long seed;
    final SimEventQueue eventQueue = new SimEventQueue();
    final Map<String, SimNode> nodes = new LinkedHashMap<>();
    final InvariantChecker invariantChecker = new InvariantChecker(this);
    final FaultInjector faultInjector = new FaultInjector(this);
    final SimTransport transport = new SimTransport(this);
    final @Nullable TraceLog log;

    private String currentNode = SIMULATOR_NODE;
    private @Nullable Thread runnerThread;
    private boolean inStep;
    private volatile boolean foreignThreadDetected;
    private long stepCount;
    private long windowEndNanos;
    private long stepCountAtWindowStart;

    /** A {@code traceCapacity} of 0 disables tracing. */
    SimContext(long seed, int traceCapacity) {
        this.seed = seed;
        this.log = traceCapacity > 0 ? new TraceLog(eventQueue, traceCapacity) : null;
    }

    Trace getTrace(String node) {
        return log == null ? Trace.OFF : log.createTrace(node);
    }

    SimNode getNode(String name) {
        SimNode node = nodes.get(name);
        if (node == null) {
            throw new IllegalArgumentException("There is no node '" + name + "'; the nodes are " + nodes.keySet());
        }
        return node;
    }

    /** Returns the node whose code ran last in the current step. */
    String getCurrentNode() {
        return currentNode;
    }

    void setCurrentNode(String node) {
        currentNode = node;
    }

    boolean isInStep() {
        return inStep;
    }

    long getStepCount() {
        return stepCount;
    }

    /** Runs steps until {@code condition} holds (returns true) or no event is due by {@code deadline} (false). */
    boolean runUntil(BooleanSupplier condition, long deadline) {
        if (runnerThread != null || inStep) {
            throw new IllegalStateException("Only the scenario may run the simulation, not a node or an invariant");
        }
        runnerThread = Thread.currentThread();
        try {
            invariantChecker.throwIfViolated();
            while (!condition.getAsBoolean()) {
                ScheduledEvent event = eventQueue.pollDueEvent(deadline);
                if (event == null) {
                    return false;
                }
                runStep(event);
            }
            return true;
        } finally {
            runnerThread = null;
        }
    }

    /** Runs {@code action} within the current step, or as a new step if none is in progress. */
    void runInStep(Runnable action) {
        if (inStep) {
            String previousNode = currentNode;
            action.run();
            currentNode = previousNode;
        } else {
            runStep(ScheduledEvent.of(action));
        }
    }

    private void runStep(ScheduledEvent event) {
        inStep = true;
        try {
            event.run();
            countStep();
            invariantChecker.checkInvariants();
        } finally {
            inStep = false;
            currentNode = SIMULATOR_NODE;
        }
    }

    /** Rejects calls from a thread that a node started, which would corrupt the event queue. */
    void checkThread() {
        Thread expected = runnerThread;
        if (expected != null && expected != Thread.currentThread()) {
            foreignThreadDetected = true;
            throw new IllegalStateException(InvariantChecker.NO_FOREIGN_THREAD.statement());
        }
    }

    private void countStep() {
        stepCount++;
        if (eventQueue.nowNanos() >= windowEndNanos) {
            windowEndNanos = eventQueue.nowNanos() + NANOS_PER_SECOND;
            stepCountAtWindowStart = stepCount;
        } else if (stepCount - stepCountAtWindowStart > MAX_STEPS_PER_SECOND) {
            invariantChecker.recordViolation(
                    InvariantChecker.NO_LIVELOCK,
                    currentNode + " exceeds 1,000,000 steps in 1 s of virtual time",
                    null);
        }
        if (foreignThreadDetected) {
            invariantChecker.recordViolation(
                    InvariantChecker.NO_FOREIGN_THREAD, "a thread from outside the simulator calls a host", null);
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("The simulation was interrupted");
        }
    }
}
