package workbook.actors.internal;

import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.InternalActorRef;

/** A local ref with no actor: every message to it is a dead letter. Thread-safe. */
final class EmptyLocalActorRef extends InternalActorRef {
    private final LocalActorSystem system;
    private final ActorPath path;

    EmptyLocalActorRef(LocalActorSystem system, ActorPath path, int uid) {
        super(uid);
        this.system = system;
        this.path = path;
    }

    @Override
    public long getIncarnation() {
        return system.getIncarnation();
    }

    @Override
    public ActorPath path() {
        return path;
    }

    @Override
    public void tell(Object message, @Nullable ActorRef sender) {
        system.publishDeadLetter(message, sender, path, "the ref has no actor");
    }
}
