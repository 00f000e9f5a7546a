package workbook.kit.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import workbook.kit.host.Host;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceFormatter;
import workbook.kit.trace.TraceLog;

/**
 * One deterministic run of a cluster in virtual time: the same seed and calls produce the same run, with or without
 * tracing. A method that runs a step throws {@link InvariantViolationError} if the step violates an invariant. Not
 * thread-safe.
 */
public final class Simulation implements Clock {
    private final SimContext context;
    private final IntPredicate faultFilter;
    private final Map<String, RandomGenerator> randoms = new HashMap<>();
    private final List<Fault> shrinkableFaults = new ArrayList<>();
    private int injectedCount;
    private long faultsEndNanos;

    /** {@code faultFilter} selects, by zero-based index, which faults {@link #injectShrinkableFaults} injects. */
    Simulation(long seed, boolean traced, IntPredicate faultFilter) {
        this(new SimContext(seed, traced ? TraceLog.DEFAULT_CAPACITY : 0), faultFilter);
    }

    private Simulation(SimContext context, IntPredicate faultFilter) {
        this.context = context;
        this.faultFilter = faultFilter;
    }

    public static Simulation createUntraced(long seed) {
        return new Simulation(seed, false, fault -> true);
    }

    public static Simulation createTraced(long seed) {
        return new Simulation(seed, true, fault -> true);
    }

    /** Returns a traced simulation that passes each event to {@code listener} and retains only the latest. */
    public static Simulation createWithListener(long seed, Consumer<TraceEvent> listener) {
        Simulation sim = new Simulation(new SimContext(seed, 1), fault -> true);
        sim.getTraceLog().orElseThrow().addListener(listener);
        return sim;
    }

    // Setup

    /** Adds a node and starts it. {@code entryPoint} runs again, with a new {@link Host}, on every restart. */
    public SimNode addNode(String name, Consumer<Host> entryPoint) {
        SimNode node = new SimNode(context, name, entryPoint);
        if (name.equals(Fault.ANY) || context.nodes.putIfAbsent(name, node) != null) {
            throw new IllegalArgumentException("Node name '" + name + "' is reserved or already in use");
        }
        context.runInStep(node::startProcess);
        return node;
    }

    /** Sets the fault-free latency of later frames. The default is 0.2 to 2 ms. */
    public void setLatency(Duration min, Duration max) {
        context.transport.setLatency(TimeRange.of(min, max));
    }

    /** Returns the scenario's random stream for {@code purpose}. */
    public RandomGenerator getRandom(String purpose) {
        return randoms.computeIfAbsent(purpose, _ -> SeededRandom.of(context.seed, "scenario", purpose));
    }

    // Invariants

    public void addInvariant(Invariant invariant) {
        context.invariantChecker.addInvariant(invariant);
    }

    /** Checks {@code condition} after every later step. {@code failureMessage} describes a violation. */
    public void addInvariant(
            InvariantDescription description, BooleanSupplier condition, Supplier<String> failureMessage) {
        addInvariant(new Invariant() {
            @Override
            public InvariantDescription getDescription() {
                return description;
            }

            @Override
            public Optional<String> findViolation() {
                return condition.getAsBoolean() ? Optional.empty() : Optional.of(failureMessage.get());
            }
        });
    }

    /**
     * Records a violation. Outside a step, this method throws it. Within a step, such as in a listener, it returns
     * normally and the violation is thrown when the step ends, so that node code cannot catch it.
     */
    public void reportViolation(InvariantDescription description, String detail) {
        InvariantViolationError violation = context.invariantChecker.recordViolation(description, detail, null);
        if (!context.isInStep()) {
            throw violation;
        }
    }

    // Faults

    /** Injects a fault that the scenario requires. Shrinking never removes it. */
    public void injectFault(Fault fault) {
        updateFaultsEndTime(fault);
        context.faultInjector.injectFault(fault, "injected-" + ++injectedCount);
    }

    /** Generates faults from {@code profile} and the seed, and injects and returns those that shrinking retains. */
    public List<Fault> injectShrinkableFaults(FaultProfile profile) {
        return injectShrinkableFaults(profile.generateFaults(getRandom("chaos"), List.copyOf(context.nodes.keySet())));
    }

    /** Injects and returns the {@code faults} that shrinking retains. The invariants must hold for any subset. */
    public List<Fault> injectShrinkableFaults(List<Fault> faults) {
        List<Fault> kept = new ArrayList<>();
        for (Fault fault : faults) {
            int index = shrinkableFaults.size();
            shrinkableFaults.add(fault);
            updateFaultsEndTime(fault);
            if (faultFilter.test(index)) {
                kept.add(fault);
                context.faultInjector.injectFault(fault, "fault-" + (index + 1));
            }
        }
        return List.copyOf(kept);
    }

    /** Drops each later frame that matches {@code predicate}. */
    public void dropFramesIf(Predicate<Frame> predicate) {
        context.transport.dropFramesIf(predicate);
    }

    /** Ends all active faults and cancels the scheduled ones. Crashed nodes restart. */
    public void clearFaults() {
        faultsEndNanos = context.eventQueue.nowNanos();
        context.runInStep(() -> context.faultInjector.clearFaults(fault -> true));
    }

    /** Ends or cancels the faults whose node or peer is {@code node}. */
    public void clearFaults(String node) {
        context.runInStep(() -> context.faultInjector.clearFaults(
                fault -> fault.node().equals(node) || fault.peer().equals(node)));
    }

    // Execution

    public void runFor(Duration duration) {
        runUntil(() -> false, duration);
    }

    /** Runs until {@code condition} holds or {@code timeout} elapses, and returns whether it holds. */
    public boolean runUntil(BooleanSupplier condition, Duration timeout) {
        long deadline = context.eventQueue.nowNanos() + SimEventQueue.toNanos(timeout);
        if (context.runUntil(condition, deadline)) {
            return true;
        }
        context.eventQueue.advanceTo(deadline);
        context.invariantChecker.checkInvariants();
        return condition.getAsBoolean();
    }

    /** Runs until {@code done} holds, and reports a violation if {@code timeout} elapses first. */
    public void assertWithin(
            Duration timeout, InvariantDescription description, BooleanSupplier done, Supplier<String> failureMessage) {
        if (!runUntil(done, timeout)) {
            reportViolation(
                    description, "after " + TraceFormatter.formatDuration(timeout) + ", " + failureMessage.get());
        }
    }

    /** Runs until every fault has started and every non-permanent fault has ended. */
    public void runUntilFaultsEnd() {
        do {
            runFor(Duration.ofNanos(faultsEndNanos - context.eventQueue.nowNanos()));
        } while (context.eventQueue.nowNanos() < faultsEndNanos);
    }

    /** Calls {@link #runUntilFaultsEnd}, then {@link #assertWithin}. */
    public void assertRecoversWithin(
            Duration timeout, InvariantDescription description, BooleanSupplier done, Supplier<String> failureMessage) {
        runUntilFaultsEnd();
        assertWithin(timeout, description, done, failureMessage);
    }

    /** Runs one step. Returns false if the event queue is empty. */
    public boolean runStep() {
        long before = getStepCount();
        return context.runUntil(() -> getStepCount() > before, SimEventQueue.NEVER - 1);
    }

    /** Returns the frames in flight, ordered by due time. */
    public List<Frame> getPendingFrames() {
        return context.transport
                .streamDeliveries()
                .map(delivery -> delivery.frame)
                .toList();
    }

    /** Runs one step that delivers the pending frame {@code frameId}, regardless of its due time. */
    public void deliverFrameNext(long frameId) {
        context.eventQueue.moveToFront(context.transport
                .streamDeliveries()
                .filter(delivery -> delivery.frame.getId() == frameId)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Frame " + frameId + " is not in flight")));
        runStep();
    }

    // Inspection

    @Override
    public MonotonicTime now() {
        return context.eventQueue.now();
    }

    public long getSeed() {
        return context.seed;
    }

    /** Returns the number of steps run. To restore an earlier state, rerun the seed for fewer steps. */
    public long getStepCount() {
        return context.getStepCount();
    }

    public SimNode getNode(String name) {
        return context.getNode(name);
    }

    /** Returns the nodes in insertion order. */
    public List<SimNode> getNodes() {
        return List.copyOf(context.nodes.values());
    }

    public List<Fault> getActiveFaults() {
        return context.faultInjector.getActiveInjections().stream()
                .map(injection -> injection.fault)
                .toList();
    }

    /** Returns whether a partition blocks frames sent by {@code from} to {@code to}. */
    public boolean isPartitioned(String from, String to) {
        return context.faultInjector.isPartitioned(from, to);
    }

    /** Returns when a frame sent by {@code from} last arrived at {@code to}, even if it has not been read. */
    public Optional<MonotonicTime> getLastArrivalTime(String from, String to) {
        return context.transport.getLastArrivalTime(from, to);
    }

    /** Returns how long both nodes have run without a fault on either node or on the links between them. */
    public Duration getFaultFreeDuration(String firstNode, String secondNode) {
        long faultFreeNanos =
                context.eventQueue.nowNanos() - context.faultInjector.getLastAffectedNanos(firstNode, secondNode);
        long running = Math.min(
                getNode(firstNode).getUptime().toNanos(),
                getNode(secondNode).getUptime().toNanos());
        return Duration.ofNanos(Math.min(faultFreeNanos, running));
    }

    public void addFrameListener(Frame.Listener listener) {
        context.transport.addListener(listener);
    }

    /** Returns the trace of {@code node}, or {@link Trace#OFF} in an untraced run. */
    public Trace getTrace(String node) {
        return context.getTrace(node);
    }

    /** Returns the trace log, or empty in an untraced run. */
    public Optional<TraceLog> getTraceLog() {
        return Optional.ofNullable(context.log);
    }

    List<Fault> getShrinkableFaults() {
        return shrinkableFaults;
    }

    InvariantChecker getInvariantChecker() {
        return context.invariantChecker;
    }

    // Also called for faults that shrinking removes, so that the scenario's later timing is unchanged.
    private void updateFaultsEndTime(Fault fault) {
        long end = fault.isPermanent()
                ? 0
                : SimEventQueue.toNanos(fault.duration()) + FaultInjector.getResidualDelayNanos(fault);
        faultsEndNanos =
                Math.max(faultsEndNanos, context.eventQueue.nowNanos() + SimEventQueue.toNanos(fault.delay()) + end);
    }
}
