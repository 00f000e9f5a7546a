package workbook.actors.internal;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Recipient;
import workbook.actors.api.SystemEvent;
import workbook.kit.net.Address;
import workbook.kit.trace.Trace;
import workbook.kit.trace.Trace.Kind;
import workbook.kit.trace.TraceKeys;

/**
 * Records an actor system's events in the trace. It records only a message's type, because its {@code toString} may
 * differ between two runs with the same seed. Thread-safe.
 */
public final class ActorTracer {
    private final Trace trace;
    private final Supplier<Optional<Address>> localAddress;

    ActorTracer(Trace trace, Supplier<Optional<Address>> localAddress) {
        this.trace = trace;
        this.localAddress = localAddress;
    }

    public void recordSend(Object message, @Nullable ActorRef from, Recipient to) {
        if (trace.isEnabled()) {
            String subject = from == null ? "" : formatShortName(from.path());
            String text = "sends " + getTypeName(message) + " to " + formatShortName(to.path());
            recordMessageEvent(Kind.SEND, subject, text, message, from, to.path());
        }
    }

    void recordDelivery(Object message, @Nullable ActorRef from, Recipient to) {
        if (trace.isEnabled()) {
            String text = "handles " + getTypeName(message);
            recordMessageEvent(Kind.DELIVER, formatShortName(to.path()), text, message, from, to.path());
        }
    }

    void recordDrop(Object message, @Nullable ActorRef from, ActorPath to) {
        if (trace.isEnabled()) {
            String text = "drops " + getTypeName(message) + " as a dead letter";
            recordMessageEvent(Kind.DROP, formatShortName(to), text, message, from, to);
        }
    }

    /** Records that {@code actor} entered {@code state}, a past participle such as {@code restarted}. */
    void recordTransition(ActorRef actor, String state) {
        if (trace.isEnabled()) {
            trace.recordEvent(Kind.TRANSITION, formatShortName(actor.path()), "is " + state, TraceKeys.TO, state);
        }
    }

    void recordSystemEvent(SystemEvent event) {
        if (!trace.isEnabled()) {
            return;
        }
        switch (event) {
            case SystemEvent.UnhandledMessage(Object message, ActorPath recipient) ->
                trace.recordEvent(Kind.NOTE, formatShortName(recipient), "does not handle " + getTypeName(message));
            case SystemEvent.ActorFailed(ActorPath actor, Throwable cause) ->
                trace.recordEvent(Kind.FAULT, formatShortName(actor), "throws " + getTypeName(cause));
            case SystemEvent.Disassociated disassociated ->
                trace.recordEvent(Kind.NOTE, "", "has no connection to " + disassociated.address());
            case SystemEvent.DeadLetter _ -> {} // Recorded by recordDrop, which also has the sender.
        }
    }

    private void recordMessageEvent(
            Kind kind, String subject, String text, Object message, @Nullable ActorRef from, ActorPath to) {
        String sender = from == null ? "outside" : formatFullName(from.path());
        String[] details = {
            TraceKeys.FROM, sender, TraceKeys.TO, formatFullName(to), TraceKeys.MESSAGE, getTypeName(message)
        };
        trace.recordEvent(kind, subject, text, details);
    }

    private static String getTypeName(Object message) {
        return message instanceof Enum<?> constant
                ? constant.name()
                : message.getClass().getSimpleName();
    }

    private static String formatShortName(ActorPath path) {
        return path.address().map(Address::toString).orElse("") + path.toStringWithoutAddress();
    }

    /** Returns a name that is equal in every system's trace, so that a view can match a send to its delivery. */
    private String formatFullName(ActorPath path) {
        return path.address().or(localAddress).map(Address::toString).orElse("") + path.toStringWithoutAddress();
    }
}
