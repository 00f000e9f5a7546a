package workbook.actors;

import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.InternalActorRef;

/** A ref that discards every message. */
final class StubActorRef extends InternalActorRef {
    private final ActorPath path;
    private final long incarnation;

    StubActorRef(ActorPath path, long incarnation, int uid) {
        super(uid);
        this.path = path;
        this.incarnation = incarnation;
    }

    @Override
    public long getIncarnation() {
        return incarnation;
    }

    @Override
    public ActorPath path() {
        return path;
    }

    @Override
    public void tell(Object message, ActorRef sender) {}
}
