package workbook.kit.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import workbook.kit.sim.FaultInjector.Injection;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;

/** Transmits frames between simulated nodes and applies the active network faults. */
final class SimTransport {
    static final long MAX_DUPLICATE_DELAY_NANOS = Duration.ofSeconds(1).toNanos();

    /** A directed link. It has its own random stream, so traffic on other links does not affect its latency. */
    static final class Link {
        final String from;
        final String to;
        private final SeededRandom random;
        private long lastArrival = -1;

        private Link(String from, String to, long seed) {
            this.from = from;
            this.to = to;
            this.random = SeededRandom.of(seed, "link", from, to);
        }
    }

    private final SimContext context;
    private final Map<String, Map<String, Link>> links = new HashMap<>();
    private final List<Frame.Listener> listeners = new ArrayList<>();
    private Predicate<Frame> dropFilter = frame -> false;
    private TimeRange latency = TimeRange.of(Duration.ofNanos(200_000), Duration.ofMillis(2));
    private long frameCount;

    SimTransport(SimContext context) {
        this.context = context;
    }

    void addListener(Frame.Listener listener) {
        listeners.add(listener);
    }

    void dropFramesIf(Predicate<Frame> predicate) {
        dropFilter = dropFilter.or(predicate);
    }

    void setLatency(TimeRange range) {
        latency = range;
    }

    long sampleLatency(Link link) {
        return latency.sampleNanos(link.random);
    }

    Link getLink(String from, String to) {
        return links.computeIfAbsent(from, _ -> new HashMap<>())
                .computeIfAbsent(to, _ -> new Link(from, to, context.seed));
    }

    Optional<MonotonicTime> getLastArrivalTime(String from, String to) {
        long nanos = getLink(from, to).lastArrival;
        return nanos < 0 ? Optional.empty() : Optional.of(new MonotonicTime(nanos));
    }

    Stream<FrameDelivery> streamDeliveries() {
        return context.eventQueue
                .streamPendingEvents()
                .filter(FrameDelivery.class::isInstance)
                .map(FrameDelivery.class::cast);
    }

    Frame createFrame(Link link, byte[] bytes, String label) {
        Frame frame = new Frame(++frameCount, link.from, link.to, context.eventQueue.now(), bytes, label);
        notifyListeners(Frame.Stage.SENT, frame, "");
        return frame;
    }

    void transmitFrame(Frame frame, SimConnection sender, SimConnection receiver) {
        long delay = sampleLatency(sender.getLink());
        long reorderDelay = 0;
        long duplicateDelay = 0;
        boolean lost = dropFilter.test(frame);
        List<Injection> injections = context.faultInjector.getActiveInjections();
        for (int i = 0; i < injections.size(); i++) {
            Fault fault = injections.get(i).fault;
            SeededRandom faultRandom = injections.get(i).random;
            if (fault.affectsLink(frame.getSender(), frame.getReceiver())) {
                long extra = TimeUnit.MILLISECONDS.toNanos(fault.magnitude());
                switch (fault.kind()) {
                    case LOSS -> lost |= faultRandom.nextBooleanWithPercent(fault.magnitude());
                    case DELAY -> delay += extra;
                    case REORDERING -> reorderDelay += faultRandom.nextBoolean() ? faultRandom.nextLong(extra + 1) : 0;
                    case DUPLICATION ->
                        duplicateDelay = faultRandom.nextBooleanWithPercent(fault.magnitude())
                                ? faultRandom.nextLong(1, MAX_DUPLICATE_DELAY_NANOS)
                                : duplicateDelay;
                    default -> {}
                }
            }
        }
        if (context.faultInjector.isPartitioned(frame.getSender(), frame.getReceiver())) {
            dropFrame(frame, "the link is partitioned");
        } else if (lost) {
            dropFrame(frame, "the network drops it");
        } else {
            long due = sender.adjustDelayForOrdering(delay) + reorderDelay;
            context.eventQueue.scheduleAfter(due, new FrameDelivery(frame, sender.getLink(), receiver));
            if (duplicateDelay > 0) {
                Frame copy = createFrame(sender.getLink(), frame.getBytes().clone(), "a copy of " + frame.getLabel());
                context.eventQueue.scheduleAfter(
                        due + duplicateDelay, new FrameDelivery(copy, sender.getLink(), receiver));
            }
        }
    }

    void dropFrame(Frame frame, String reason) {
        notifyListeners(Frame.Stage.LOST, frame, reason);
    }

    private void notifyListeners(Frame.Stage stage, Frame frame, String reason) {
        if (context.log != null) {
            String label = frame.getLabel();
            String sender = frame.getSender();
            String receiver = frame.getReceiver();
            switch (stage) {
                case SENT -> traceFrame(Trace.Kind.SEND, sender, "sends " + label + " to " + receiver, frame);
                case READ -> traceFrame(Trace.Kind.DELIVER, receiver, "receives " + label + " from " + sender, frame);
                case LOST ->
                    traceFrame(
                            Trace.Kind.DROP,
                            receiver,
                            "does not receive " + label + " from " + sender + ": " + reason,
                            frame);
                case ARRIVED -> {}
            }
        }
        for (int i = 0; i < listeners.size(); i++) {
            listeners.get(i).onStage(stage, frame);
        }
    }

    private void traceFrame(Trace.Kind kind, String node, String text, Frame frame) {
        String[] details = {
            TraceKeys.ID, "frame-" + frame.getId(),
            TraceKeys.FROM, frame.getSender(),
            TraceKeys.TO, frame.getReceiver(),
            TraceKeys.MESSAGE, frame.getLabel(),
            TraceKeys.FRAME, Long.toString(frame.getId())
        };
        context.getTrace(node).recordEvent(kind, node, text, details);
    }

    /** Delivers one frame. If the receiver is paused, this event runs twice: on arrival, and on resume to read it. */
    final class FrameDelivery extends ScheduledEvent {
        final Frame frame;
        private final Link link;
        private final SimConnection receiver;
        private boolean arrived;

        private FrameDelivery(Frame frame, Link link, SimConnection receiver) {
            this.frame = frame;
            this.link = link;
            this.receiver = receiver;
        }

        @Override
        void run() {
            if (!receiver.isOpen()) {
                dropFrame(frame, "the connection is closed");
            } else if (!arrived && context.faultInjector.isPartitioned(link.from, link.to)) {
                dropFrame(frame, "the link is partitioned");
            } else {
                handleArrival();
            }
        }

        @Override
        Object getOrderingKey() {
            return receiver;
        }

        private void handleArrival() {
            if (!arrived) {
                arrived = true;
                link.lastArrival = context.eventQueue.nowNanos();
                notifyListeners(Frame.Stage.ARRIVED, frame, "");
            }
            if (!receiver.getHost().getNode().deferIfPaused(this)) {
                notifyListeners(Frame.Stage.READ, frame, "");
                // A frame listener may have just crashed the node.
                if (receiver.isOpen()) {
                    receiver.deliverFrame(frame);
                }
            }
        }
    }
}
