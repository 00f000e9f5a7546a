package workbook.kit.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;

/**
 * Specifies which faults may be generated from a seed. Immutable.
 *
 * <pre>{@code
 * FaultProfile.ofWindow(ofSeconds(60)).withMaxFaults(6).withFaults(Fault.NETWORK, workers)
 * }</pre>
 */
public final class FaultProfile {
    private static final int DEFAULT_MAX_FAULTS = 5;
    private static final int MAX_DELAY_MILLIS = 5_000;
    private static final int MAX_SLOWDOWN = 50;

    private record Target(Fault.Kind kind, String node) {}

    private final Duration window;
    private final int maxFaults;
    private final Duration maxDuration;
    private final List<Target> targets;
    private final List<String> permanentCrashNodes;

    private FaultProfile(
            Duration window,
            int maxFaults,
            Duration maxDuration,
            List<Target> targets,
            List<String> permanentCrashNodes) {
        this.window = window;
        this.maxFaults = maxFaults;
        this.maxDuration = maxDuration;
        this.targets = List.copyOf(targets);
        this.permanentCrashNodes = List.copyOf(permanentCrashNodes);
    }

    /** Returns a profile of 1 to 5 faults that start within {@code window} and last at most half of it. */
    public static FaultProfile ofWindow(Duration window) {
        return new FaultProfile(window, DEFAULT_MAX_FAULTS, window.dividedBy(2), List.of(), List.of());
    }

    public FaultProfile withMaxFaults(int faults) {
        return new FaultProfile(window, faults, maxDuration, targets, permanentCrashNodes);
    }

    public FaultProfile withMaxDuration(Duration duration) {
        return new FaultProfile(window, maxFaults, duration, targets, permanentCrashNodes);
    }

    /** Enables {@code kinds} on {@code nodes}. A network fault affects the links to or from its node. */
    public FaultProfile withFaults(Set<Fault.Kind> kinds, List<String> nodes) {
        List<Target> newTargets = new ArrayList<>(targets);
        kinds.forEach(kind -> nodes.forEach(node -> newTargets.add(new Target(kind, node))));
        return new FaultProfile(window, maxFaults, maxDuration, newTargets, permanentCrashNodes);
    }

    /** Makes half of the crashes of {@code nodes} permanent. All other faults have a finite duration. */
    public FaultProfile withPermanentCrashes(List<String> nodes) {
        return new FaultProfile(window, maxFaults, maxDuration, targets, nodes);
    }

    /** Returns random faults sorted by delay. A network fault's peer is one of {@code nodes} or {@link Fault#ANY}. */
    public List<Fault> generateFaults(RandomGenerator random, List<String> nodes) {
        Map<Fault.Kind, List<String>> nodesByKind = new EnumMap<>(Fault.Kind.class);
        targets.forEach(target -> nodesByKind
                .computeIfAbsent(target.kind(), kind -> new ArrayList<>())
                .add(target.node()));
        if (nodesByKind.isEmpty() || maxFaults < 1) {
            throw new IllegalStateException("The profile has no fault kinds, or maxFaults is less than 1");
        }
        List<Map.Entry<Fault.Kind, List<String>>> kinds = List.copyOf(nodesByKind.entrySet());
        List<Fault> faults = new ArrayList<>();
        for (int remaining = 1 + random.nextInt(maxFaults); remaining > 0; remaining--) {
            Map.Entry<Fault.Kind, List<String>> choice = chooseElement(random, kinds);
            faults.add(generateFault(random, choice.getKey(), chooseElement(random, choice.getValue()), nodes));
        }
        faults.sort(Comparator.comparing(Fault::delay));
        return List.copyOf(faults);
    }

    private Fault generateFault(RandomGenerator random, Fault.Kind kind, String node, List<String> nodes) {
        Duration delay = Duration.ofMillis(random.nextLong(window.toMillis() + 1));
        Duration duration = chooseDuration(random, kind, node);
        int magnitude = chooseMagnitude(random, kind);
        if (!Fault.NETWORK.contains(kind)) {
            return new Fault(kind, node, Fault.ANY, magnitude, delay, duration);
        }
        String other = random.nextBoolean() ? Fault.ANY : chooseElement(random, nodes);
        String peer = other.equals(node) ? Fault.ANY : other;
        return random.nextBoolean()
                ? new Fault(kind, node, peer, magnitude, delay, duration)
                : new Fault(kind, peer, node, magnitude, delay, duration);
    }

    private Duration chooseDuration(RandomGenerator random, Fault.Kind kind, String node) {
        if (kind == Fault.Kind.RESTART) {
            return Duration.ZERO;
        }
        if (kind == Fault.Kind.CRASH && permanentCrashNodes.contains(node) && random.nextBoolean()) {
            return Fault.FOREVER;
        }
        // Short and long faults expose different bugs, and a uniform distribution rarely yields a short one.
        long bound = random.nextInt(3) == 0 ? maxDuration.toMillis() / 10 : maxDuration.toMillis();
        return Duration.ofMillis(1 + random.nextLong(Math.max(1, bound)));
    }

    private static int chooseMagnitude(RandomGenerator random, Fault.Kind kind) {
        return switch (kind) {
            case LOSS, DUPLICATION, FAILING_WRITES -> random.nextInt(10, 101);
            case DELAY, REORDERING -> random.nextInt(10, MAX_DELAY_MILLIS + 1);
            case SLOW -> random.nextInt(2, MAX_SLOWDOWN + 1);
            case ONE_WAY_PARTITION, PARTITION, CRASH, RESTART, PAUSE, TORN_WRITE -> 0;
        };
    }

    private static <T> T chooseElement(RandomGenerator random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
