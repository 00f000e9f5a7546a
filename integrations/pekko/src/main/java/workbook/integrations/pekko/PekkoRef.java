package workbook.integrations.pekko;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.integrations.pekko.artery.PekkoAddresses;

/** Wraps a Pekko {@code ActorRef}. Two wrappers are equal if the wrapped references are equal. Thread-safe. */
final class PekkoRef implements ActorRef {
    private final org.apache.pekko.actor.ActorRef ref;
    private final AdapterContext adapterContext;

    PekkoRef(org.apache.pekko.actor.ActorRef ref, AdapterContext adapterContext) {
        this.ref = ref;
        this.adapterContext = adapterContext;
    }

    static org.apache.pekko.actor.ActorRef unwrap(ActorRef ref) {
        if (ref instanceof PekkoRef wrapper) {
            return wrapper.ref;
        }
        throw new IllegalArgumentException(ref + " was not created by the Pekko engine");
    }

    /**
     * Unwraps {@code ref}, rejecting a remote one: unlike Pekko, the API has no remote {@code watch} or {@code stop}.
     */
    static org.apache.pekko.actor.ActorRef unwrapLocal(ActorRef ref) {
        if (unwrap(ref).path().address().hasGlobalScope()) {
            throw new IllegalArgumentException(ref + " is not an actor of this system");
        }
        return unwrap(ref);
    }

    static org.apache.pekko.actor.ActorRef unwrapSender(@Nullable ActorRef sender) {
        return sender == null ? org.apache.pekko.actor.ActorRef.noSender() : unwrap(sender);
    }

    @Override
    public ActorPath path() {
        return PekkoPaths.fromPekko(ref.path());
    }

    @Override
    public void tell(Object message, @Nullable ActorRef sender) {
        ref.tell(requireNonNull(message, "message"), unwrapSender(sender));
        PekkoAddresses.fromPekko(ref.path().address()).ifPresent(adapterContext.onSend());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PekkoRef wrapper && ref.equals(wrapper.ref);
    }

    @Override
    public int hashCode() {
        return ref.hashCode();
    }

    @Override
    public String toString() {
        return path().toString();
    }
}
