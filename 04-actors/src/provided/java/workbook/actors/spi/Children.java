package workbook.actors.spi;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import workbook.actors.api.ActorRef;

/** The children of one actor, by name. The runtime holds a lock during every call. */
public interface Children {
    /**
     * Adds a child with the given {@code name}.
     *
     * @param factory creates the child from its name
     * @throws IllegalArgumentException if {@code name} is malformed or already in use
     */
    ActorRef addNamedChild(String name, Function<String, ActorRef> factory);

    /** Adds a child under a generated name. */
    ActorRef addAnonymousChild(Function<String, ActorRef> factory);

    Optional<ActorRef> findChild(String name);

    /** Returns a copy of the children, in creation order. */
    List<ActorRef> getChildren();

    /** Removes the child named {@code name}, which has terminated. */
    void removeChild(String name);

    /**
     * Calls {@code stop} for every child, and runs {@code onAllStopped} once, when all children have been removed. A
     * second call before then replaces {@code onAllStopped}.
     *
     * @param stop requests that one child stop, and returns before it has stopped
     */
    void stopChildren(Consumer<ActorRef> stop, Runnable onAllStopped);
}
