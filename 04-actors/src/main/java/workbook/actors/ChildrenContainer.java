package workbook.actors;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.Children;
import workbook.kit.Todo;

/**
 * Exercise 4.4, steps 1 and 2. The children of one actor. Needs no lock: the runtime holds one during every call. An
 * exception from a factory or a callback propagates, and a factory that throws adds no child. A factory never calls
 * this container.
 */
public final class ChildrenContainer implements Children {
    /**
     * Rule 9: {@code name} is ASCII letters, digits and {@code -_.}, begins with a letter or a digit, and is unique
     * among siblings. Otherwise throws an exception whose message contains {@code name}, without calling
     * {@code factory}.
     */
    @Override
    public ActorRef addNamedChild(String name, Function<String, ActorRef> factory) {
        // TODO 4.4, step 1: Validate name, then create the child and store it. About 15 lines.
        throw new Todo("4.4", "add a child with a name");
    }

    /** Generates a name of {@code $} and then letters or digits, which no earlier child of this container had. */
    @Override
    public ActorRef addAnonymousChild(Function<String, ActorRef> factory) {
        // TODO 4.4, step 1: An explicit name cannot begin with $, so it never equals a generated one. About 1 line.
        throw new Todo("4.4", "add a child with a generated name");
    }

    @Override
    public Optional<ActorRef> findChild(String name) {
        // TODO 4.4, step 1: Return empty if no child has this name. About 1 line.
        throw new Todo("4.4", "find a child");
    }

    @Override
    public List<ActorRef> getChildren() {
        // TODO 4.4, step 1: Return a copy, in creation order. About 1 line.
        throw new Todo("4.4", "list the children");
    }

    /** Releases {@code name}. If that was the last child, runs any pending {@link #stopChildren} callback. */
    @Override
    public void removeChild(String name) {
        // TODO 4.4, step 1: Remove the child. About 1 line.
        // TODO 4.4, step 2: If no child remains, run the pending callback. About 1 line.
    }

    /**
     * Rule 10: children stop before their parent. A name stays in use until its child is removed. {@code callback} is
     * discarded when it runs, and may call any method of this container.
     */
    @Override
    public void stopChildren(Consumer<ActorRef> stop, Runnable callback) {
        // TODO 4.4, step 2: Do not block: store callback for later. There may be no children. About 11 lines.
        throw new Todo("4.4", "stop the children, then run the callback");
    }
}
