package workbook.actors.spi;

import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorRef;

/** A ref of this engine. Its identity is its incarnation and uid; its path is used only for lookup. */
public abstract class InternalActorRef implements ActorRef {
    private final int uid;

    protected InternalActorRef(int uid) {
        this.uid = uid;
    }

    /** Returns the positive random number that the actor's system generated when it started. */
    public abstract long getIncarnation();

    /** Returns the id of the actor within its incarnation. A later actor at the same path has another uid. */
    public final int getUid() {
        return uid;
    }

    /** Like {@link #tell}, but records no send event, because the remote system has already recorded one. */
    public void deliverInbound(Object message, @Nullable ActorRef sender) {
        tell(message, sender);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof InternalActorRef ref && uid == ref.uid && getIncarnation() == ref.getIncarnation();
    }

    @Override
    public final int hashCode() {
        return 31 * Long.hashCode(getIncarnation()) + uid;
    }

    @Override
    public final String toString() {
        return path().toString();
    }
}
