package workbook.actors;

import java.util.List;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.SelectionResolver;
import workbook.kit.Todo;

/** Exercise 4.4, step 3. Resolves an actor selection to refs. Must be thread-safe, so keep it stateless. */
public final class ActorSelectionResolver implements SelectionResolver {
    /**
     * Resolves {@code names} relative to {@code start}. The name {@code *} matches every child, in creation order. If
     * {@code names} is empty, returns {@code start}. A branch with no matching child adds nothing to the result.
     */
    @Override
    public List<ActorRef> resolve(ActorTree tree, ActorRef start, List<String> names) {
        // TODO 4.4, step 3: After a *, resolve the remaining names from every child. About 13 lines.
        throw new Todo("4.4", "resolve the path elements");
    }
}
