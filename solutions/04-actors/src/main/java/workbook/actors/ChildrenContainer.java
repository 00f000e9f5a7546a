package workbook.actors;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.Children;

/**
 * Exercise 4.4, steps 1 and 2. The children of one actor. Needs no lock: the runtime holds one during every call. An
 * exception from a factory or a callback propagates, and a factory that throws adds no child. A factory never calls
 * this container.
 */
public final class ChildrenContainer implements Children {
    // @drop fields 1
    private static final Pattern NAME_PATTERN = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]*");

    private final Map<String, ActorRef> children = new LinkedHashMap<>();
    private long generatedNameCount;
    // @end
    // @drop waiting 2
    private @Nullable Runnable onAllStopped;
    // @end

    /**
     * Rule 9: {@code name} is ASCII letters, digits and {@code -_.}, begins with a letter or a digit, and is unique
     * among siblings. Otherwise throws an exception whose message contains {@code name}, without calling
     * {@code factory}.
     */
    @Override
    public ActorRef addNamedChild(String name, Function<String, ActorRef> factory) {
        // @todo add-named 1 add a child with a name
        // @say Validate name, then create the child and store it.
        // @part check-form
        if (!NAME_PATTERN.matcher(name).matches()) {
            throw new IllegalArgumentException("Invalid actor name '" + name + "'");
        }
        // @end
        // @part check-unique
        if (children.containsKey(name)) {
            throw new IllegalArgumentException("There is already a child named " + name);
        }
        // @end
        return addChild(name, factory);
        // @end
    }

    /** Generates a name of {@code $} and then letters or digits, which no earlier child of this container had. */
    @Override
    public ActorRef addAnonymousChild(Function<String, ActorRef> factory) {
        // @todo add-unnamed 1 add a child with a generated name
        // @say An explicit name cannot begin with $, so it never equals a generated one.
        return addChild("$" + generatedNameCount++, factory);
        // @end
    }

    @Override
    public Optional<ActorRef> findChild(String name) {
        // @todo named 1 find a child
        // @say Return empty if no child has this name.
        return Optional.ofNullable(children.get(name));
        // @end
    }

    @Override
    public List<ActorRef> getChildren() {
        // @todo all 1 list the children
        // @say Return a copy, in creation order.
        return List.copyOf(children.values());
        // @end
    }

    /** Releases {@code name}. If that was the last child, runs any pending {@link #stopChildren} callback. */
    @Override
    public void removeChild(String name) {
        // @swap remove-entry 1
        // @with // TODO 4.4, step 1: Remove the child. About 1 line.
        children.remove(name);
        // @end
        // @swap last-child 2
        // @with // TODO 4.4, step 2: If no child remains, run the pending callback. About 1 line.
        runCallbackIfEmpty();
        // @end
    }

    /**
     * Rule 10: children stop before their parent. A name stays in use until its child is removed. {@code callback} is
     * discarded when it runs, and may call any method of this container.
     */
    @Override
    public void stopChildren(Consumer<ActorRef> stop, Runnable callback) {
        // @todo stop-all 2 stop the children, then run the callback
        // @say Do not block: store callback for later. There may be no children.
        onAllStopped = callback;
        getChildren().forEach(stop);
        runCallbackIfEmpty();
        // @end
    }
    // @drop add 1

    private ActorRef addChild(String name, Function<String, ActorRef> factory) {
        ActorRef child = factory.apply(name);
        children.put(name, child);
        return child;
    }
    // @end
    // @drop run-callback 2

    private void runCallbackIfEmpty() {
        if (onAllStopped != null && children.isEmpty()) {
            Runnable callback = onAllStopped;
            onAllStopped = null;
            callback.run();
        }
    }
    // @end
}
