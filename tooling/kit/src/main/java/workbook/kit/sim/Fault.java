package workbook.kit.sim;

import java.time.Duration;
import java.util.Set;
import workbook.kit.trace.TraceFormatter;

/**
 * An immutable description of a fault. The factory methods return a permanent fault that starts immediately; see
 * {@link #withDelay} and {@link #withDuration}.
 *
 * @param node the affected node, or the sender of the affected frames
 * @param peer the receiver of the affected frames; {@link #ANY} for a single-node fault
 * @param magnitude the fault's size, in the unit documented for its {@link Kind}
 * @param delay the time from injection to the start of the fault
 * @param duration the time from start to end, or {@link #FOREVER}
 */
public record Fault(Kind kind, String node, String peer, int magnitude, Duration delay, Duration duration) {
    /** A wildcard for {@code node} or {@code peer} that matches every other node. */
    public static final String ANY = "*";

    public static final Duration FOREVER = Duration.ofNanos(SimEventQueue.NEVER);

    public static final Set<Kind> NETWORK =
            Set.of(Kind.LOSS, Kind.DELAY, Kind.DUPLICATION, Kind.REORDERING, Kind.ONE_WAY_PARTITION, Kind.PARTITION);
    public static final Set<Kind> PROCESS = Set.of(Kind.CRASH, Kind.RESTART, Kind.PAUSE, Kind.SLOW);
    public static final Set<Kind> STORAGE = Set.of(Kind.FAILING_WRITES, Kind.TORN_WRITE);
    public static final Set<Kind> ALL_KINDS = Set.of(Kind.values());

    /** The type of a fault. */
    public enum Kind {
        /** Drops {@code magnitude} percent of the frames. */
        LOSS,
        /** Delays frames by {@code magnitude} milliseconds, preserving their order. */
        DELAY,
        /** Delivers {@code magnitude} percent of the frames a second time, up to 1 s later. */
        DUPLICATION,
        /** Delays half of the frames by up to {@code magnitude} milliseconds, without preserving order. */
        REORDERING,
        ONE_WAY_PARTITION,
        PARTITION,
        /** Kills the process, and restarts it when the fault ends. */
        CRASH,
        /** Kills the process, if it is running, and restarts it immediately. */
        RESTART,
        /** Suspends the process. Due timers and received frames are deferred until the fault ends. */
        PAUSE,
        /** Multiplies task durations by {@code magnitude}. */
        SLOW,
        /** Fails {@code magnitude} percent of the writes. A failed append may write a prefix of its bytes. */
        FAILING_WRITES,
        /** Crashes the node during its next append or replace, and restarts it when the fault ends. */
        TORN_WRITE
    }

    public Fault {
        if (delay.isNegative() || duration.isNegative() || magnitude < 0 || (kind == Kind.SLOW && magnitude == 0)) {
            throw new IllegalArgumentException("Out of range for " + kind + ": magnitude " + magnitude + ", delay "
                    + delay + ", duration " + duration);
        }
        if (node.equals(ANY) && !NETWORK.contains(kind)) {
            throw new IllegalArgumentException(kind + " is a single-node fault, so node must not be ANY");
        }
    }

    public static Fault ofLoss(String from, String to, int percent) {
        return createPermanent(Kind.LOSS, from, to, percent);
    }

    public static Fault ofDelay(String from, String to, Duration extraDelay) {
        return createPermanent(Kind.DELAY, from, to, Math.toIntExact(extraDelay.toMillis()));
    }

    public static Fault ofDuplication(String from, String to, int percent) {
        return createPermanent(Kind.DUPLICATION, from, to, percent);
    }

    public static Fault ofReordering(String from, String to, Duration maxDelay) {
        return createPermanent(Kind.REORDERING, from, to, Math.toIntExact(maxDelay.toMillis()));
    }

    public static Fault ofOneWayPartition(String from, String to) {
        return createPermanent(Kind.ONE_WAY_PARTITION, from, to, 0);
    }

    public static Fault ofPartition(String node, String peer) {
        return createPermanent(Kind.PARTITION, node, peer, 0);
    }

    public static Fault ofCrash(String node) {
        return createPermanent(Kind.CRASH, node, ANY, 0);
    }

    public static Fault ofRestart(String node) {
        return createPermanent(Kind.RESTART, node, ANY, 0).withDuration(Duration.ZERO);
    }

    public static Fault ofPause(String node) {
        return createPermanent(Kind.PAUSE, node, ANY, 0);
    }

    public static Fault ofSlowdown(String node, int factor) {
        return createPermanent(Kind.SLOW, node, ANY, factor);
    }

    public static Fault ofFailingWrites(String node, int percent) {
        return createPermanent(Kind.FAILING_WRITES, node, ANY, percent);
    }

    public static Fault ofTornWrite(String node) {
        return createPermanent(Kind.TORN_WRITE, node, ANY, 0);
    }

    public Fault withDelay(Duration newDelay) {
        return new Fault(kind, node, peer, magnitude, newDelay, duration);
    }

    public Fault withDuration(Duration newDuration) {
        return new Fault(kind, node, peer, magnitude, delay, newDuration);
    }

    public boolean isPermanent() {
        return duration.compareTo(FOREVER) >= 0;
    }

    /** Returns whether this fault affects frames sent by {@code from} to {@code to}. */
    boolean affectsLink(String from, String to) {
        return NETWORK.contains(kind)
                && !from.equals(to)
                && (matchesDirection(from, to) || (kind == Kind.PARTITION && matchesDirection(to, from)));
    }

    /** Returns the node under which the trace records this fault. */
    String getTargetNode() {
        return node.equals(ANY) ? peer : node;
    }

    /** Returns the effect on {@link #getTargetNode}, such as {@code paused for 25s}. */
    public String describeEffect() {
        String other = node.equals(ANY) || peer.equals(ANY) ? "any node" : peer;
        String frames = (node.equals(ANY) ? "its frames from " : "its frames to ") + other;
        String millis = TraceFormatter.formatDuration(Duration.ofMillis(magnitude));
        String effect = switch (kind) {
            case LOSS -> "loses " + magnitude + "% of " + frames;
            case DELAY -> "has " + frames + " delayed by " + millis;
            case DUPLICATION -> "has " + magnitude + "% of " + frames + " duplicated";
            case REORDERING -> "has " + frames + " reordered by up to " + millis;
            case ONE_WAY_PARTITION -> "loses all of " + frames;
            case PARTITION -> "partitioned from " + (other.equals(peer) ? peer : "all others");
            case CRASH -> "crashes and is down";
            case RESTART -> "restarts";
            case PAUSE -> "paused";
            case SLOW -> "runs " + magnitude + " times slower";
            case FAILING_WRITES -> "has " + magnitude + "% of its writes fail";
            case TORN_WRITE -> "has a torn write pending";
        };
        return kind == Kind.RESTART
                ? effect
                : effect + (isPermanent() ? " from now on" : " for " + TraceFormatter.formatDuration(duration));
    }

    @Override
    public String toString() {
        return "after " + TraceFormatter.formatDuration(delay) + ", "
                + (getTargetNode().equals(ANY) ? "every node" : getTargetNode()) + " " + describeEffect();
    }

    private boolean matchesDirection(String from, String to) {
        return (node.equals(ANY) || node.equals(from)) && (peer.equals(ANY) || peer.equals(to));
    }

    private static Fault createPermanent(Kind kind, String node, String peer, int magnitude) {
        return new Fault(kind, node, peer, magnitude, Duration.ZERO, FOREVER);
    }
}
