package workbook.actors.spi;

import java.util.List;
import java.util.Optional;
import workbook.actors.api.ActorRef;

/** Resolves an actor selection to refs. Thread-safe. */
@FunctionalInterface
public interface SelectionResolver {
    /** Returns the actors that match the path elements {@code names}, relative to {@code start}. */
    List<ActorRef> resolve(ActorTree tree, ActorRef start, List<String> names);

    /** A live view of a system's actor hierarchy. */
    interface ActorTree {
        Optional<ActorRef> findChild(ActorRef parent, String name);

        /** Returns the children of {@code parent}, in creation order. */
        List<ActorRef> getChildren(ActorRef parent);
    }
}
