package workbook.actors;

import java.util.ArrayList;
import java.util.List;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.SelectionResolver;

/** Exercise 4.4, step 3. Resolves an actor selection to refs. Must be thread-safe, so keep it stateless. */
public final class ActorSelectionResolver implements SelectionResolver {
    /**
     * Resolves {@code names} relative to {@code start}. The name {@code *} matches every child, in creation order. If
     * {@code names} is empty, returns {@code start}. A branch with no matching child adds nothing to the result.
     */
    @Override
    public List<ActorRef> resolve(ActorTree tree, ActorRef start, List<String> names) {
        // @todo walk 3 resolve the path elements
        // @say After a *, resolve the remaining names from every child.
        List<ActorRef> level = List.of(start);
        for (String name : names) {
            List<ActorRef> nextLevel = new ArrayList<>();
            for (ActorRef parent : level) {
                // @part descend
                if (name.equals("*")) {
                    nextLevel.addAll(tree.getChildren(parent));
                } else {
                    tree.findChild(parent, name).ifPresent(nextLevel::add);
                }
                // @end
            }
            level = nextLevel;
        }
        return level;
        // @end
    }
}
