package workbook.kit.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;

/** Starts and ends the faults of one simulation, and tracks which are active. */
final class FaultInjector {
    /** An injected fault. It has its own random stream, so removing other faults does not change its behavior. */
    static final class Injection {
        final Fault fault;
        final SeededRandom random;
        private final String id;
        private boolean ended;
        private long affectsUntilNanos = -1;
        private boolean powerLost;

        private Injection(Fault fault, String id, long seed) {
            this.fault = fault;
            this.id = id;
            this.random = SeededRandom.of(seed, "fault", id);
        }
    }

    private final SimContext context;
    private final List<Injection> injections = new ArrayList<>();
    private final List<Injection> active = new ArrayList<>();

    FaultInjector(SimContext context) {
        this.context = context;
    }

    List<Injection> getActiveInjections() {
        return active;
    }

    void injectFault(Fault fault, String id) {
        for (String name : List.of(fault.node(), fault.peer())) {
            if (!name.equals(Fault.ANY)) {
                context.getNode(name);
            }
        }
        Injection injection = new Injection(fault, id, context.seed);
        injections.add(injection);
        if (fault.delay().isZero()) {
            context.runInStep(() -> startFault(injection));
        } else {
            context.eventQueue.scheduleAfter(SimEventQueue.toNanos(fault.delay()), () -> startFault(injection));
        }
    }

    /** Ends the active faults and cancels the scheduled faults that match {@code predicate}. */
    void clearFaults(Predicate<Fault> predicate) {
        for (Injection injection : List.copyOf(injections)) {
            if (predicate.test(injection.fault)) {
                endFault(injection);
            }
        }
    }

    @Nullable
    Injection findActiveInjection(Fault.Kind kind, String node) {
        for (Injection injection : active) {
            if (injection.fault.kind() == kind && injection.fault.node().equals(node)) {
                return injection;
            }
        }
        return null;
    }

    boolean isPartitioned(String from, String to) {
        for (int i = 0; i < active.size(); i++) {
            Fault fault = active.get(i).fault;
            boolean isPartition = fault.kind() == Fault.Kind.PARTITION || fault.kind() == Fault.Kind.ONE_WAY_PARTITION;
            if (isPartition && fault.affectsLink(from, to)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the last time at which a fault affected either node or a link between them, or 0 if none has. */
    long getLastAffectedNanos(String firstNode, String secondNode) {
        long last = 0;
        for (Injection injection : injections) {
            Fault fault = injection.fault;
            boolean isAffected = Fault.NETWORK.contains(fault.kind())
                    ? fault.affectsLink(firstNode, secondNode) || fault.affectsLink(secondNode, firstNode)
                    : fault.node().equals(firstNode) || fault.node().equals(secondNode);
            if (isAffected) {
                last = Math.max(last, injection.affectsUntilNanos);
            }
        }
        return Math.min(last, context.eventQueue.nowNanos());
    }

    void triggerPowerLoss(Injection tornWrite) {
        tornWrite.powerLost = true;
        traceFault(tornWrite, Trace.Kind.FAULT, "loses power during a write", tornWrite.id + "-power");
        updateNodeState(context.getNode(tornWrite.fault.node()));
    }

    /** Returns how long frames affected by {@code fault} can remain in flight after it ends. */
    static long getResidualDelayNanos(Fault fault) {
        return switch (fault.kind()) {
            case DELAY, REORDERING -> Duration.ofMillis(fault.magnitude()).toNanos();
            case DUPLICATION -> SimTransport.MAX_DUPLICATE_DELAY_NANOS;
            default -> 0;
        };
    }

    private void startFault(Injection injection) {
        if (injection.ended) {
            return;
        }
        Fault fault = injection.fault;
        traceFault(injection, Trace.Kind.FAULT, fault.describeEffect(), injection.id);
        if (fault.kind() == Fault.Kind.RESTART) {
            injection.affectsUntilNanos = context.eventQueue.nowNanos();
            restartNode(context.getNode(fault.node()));
            return;
        }
        injection.affectsUntilNanos = SimEventQueue.NEVER;
        active.add(injection);
        if (!fault.isPermanent()) {
            context.eventQueue.scheduleAfter(SimEventQueue.toNanos(fault.duration()), () -> endFault(injection));
        }
        updateNodeState(fault);
    }

    private void endFault(Injection injection) {
        if (deactivateFault(injection)) {
            updateNodeState(injection.fault);
        }
    }

    private boolean deactivateFault(Injection injection) {
        injection.ended = true;
        if (!active.remove(injection)) {
            return false;
        }
        injection.affectsUntilNanos = context.eventQueue.nowNanos() + getResidualDelayNanos(injection.fault);
        String kind = injection.fault.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ');
        traceFault(
                injection,
                Trace.Kind.END,
                "recovers from the " + (kind.equals("slow") ? "slowdown" : kind),
                injection.id);
        return true;
    }

    private void restartNode(SimNode node) {
        for (Injection injection : List.copyOf(active)) {
            if (isKeepingNodeDown(injection) && injection.fault.node().equals(node.getName())) {
                deactivateFault(injection);
            }
        }
        node.killProcess();
        node.startProcess();
    }

    private void updateNodeState(Fault fault) {
        if (!Fault.NETWORK.contains(fault.kind())) {
            updateNodeState(context.getNode(fault.node()));
        }
    }

    /** Recomputes the state of {@code node} from all active faults, because faults can overlap. */
    private void updateNodeState(SimNode node) {
        boolean down = false;
        boolean paused = false;
        int slowdown = 1;
        for (Injection injection : active) {
            Fault fault = injection.fault;
            if (fault.node().equals(node.getName())) {
                down |= isKeepingNodeDown(injection);
                paused |= fault.kind() == Fault.Kind.PAUSE;
                slowdown = Math.max(slowdown, fault.kind() == Fault.Kind.SLOW ? fault.magnitude() : 1);
            }
        }
        node.applyFaultState(down, paused, slowdown);
    }

    private static boolean isKeepingNodeDown(Injection injection) {
        return injection.fault.kind() == Fault.Kind.CRASH || injection.powerLost;
    }

    private void traceFault(Injection injection, Trace.Kind kind, String text, String id) {
        String subject = injection.fault.getTargetNode();
        boolean everyNode = subject.equals(Fault.ANY);
        context.getTrace(everyNode ? SimContext.SIMULATOR_NODE : subject)
                .recordEvent(
                        kind,
                        everyNode ? "every node" : subject,
                        text,
                        TraceKeys.ID,
                        id,
                        TraceKeys.FAULT,
                        injection.fault.kind().name());
    }
}
