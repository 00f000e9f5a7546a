package workbook.actors;

import workbook.actors.api.Actor;
import workbook.actors.api.Props;
import workbook.actors.api.wordcount.WordCountProtocol.AddWords;
import workbook.actors.api.wordcount.WordCountProtocol.GetCounts;
import workbook.actors.api.wordcount.WordCountProtocol.GetPartialCounts;
import workbook.actors.api.wordcount.WordCountProtocol.PartialCounts;
import workbook.actors.api.wordcount.WordCountProtocol.TotalCounts;
import workbook.kit.Todo;

/**
 * Exercise 4.1, steps 2 and 3. Routes words to its helpers, and sums their counts on request. It never blocks.
 *
 * <p>Rule 2: {@code sender()} returns the sender of the current message, never that of an earlier one.
 */
public final class WordCounter extends Actor {
    private final Props helperProps;
    private final int helperCount;

    /** {@code helperCount} must be at least 1. */
    public WordCounter(Props helperProps, int helperCount) {
        this.helperProps = helperProps;
        this.helperCount = helperCount;
    }

    /** Starts the helpers from {@code helperProps}, as children named {@code helper-0}, {@code helper-1} and so on. */
    @Override
    public void preStart() {
        // TODO 4.1, step 2: Keep the refs that context().actorOf(props, name) returns. About 5 lines.
        throw new Todo("4.1", "start the helpers");
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case AddWords add -> routeWords(add);
            case GetCounts _ -> requestPartialCounts();
            case PartialCounts partial -> collectPartialCounts(partial);
            default -> unhandled(message);
        }
    }

    /** Sends {@code add} to one helper, round-robin, beginning with {@code helper-0}. */
    private void routeWords(AddWords add) {
        // TODO 4.1, step 2: Keep the index of the next helper in a field. About 2 lines.
        throw new Todo("4.1", "route the words to a helper");
    }

    /** Sends each helper a {@link GetPartialCounts}. Another {@link GetCounts} may arrive before they reply. */
    private void requestPartialCounts() {
        // TODO 4.1, step 3: Assign a request id. What must you know when the replies arrive? About 13 lines.
        throw new Todo("4.1", "request the helpers' counts");
    }

    /**
     * Stores {@code partial} without modifying it. After the last reply to a request, removes the request and sends
     * {@link TotalCounts} from {@code self()} to its sender. Requests may complete in any order.
     */
    private void collectPartialCounts(PartialCounts partial) {
        // TODO 4.1, step 3: Replies arrive in any order. Remove a request when it is complete. About 6 lines.
        throw new Todo("4.1", "sum the partial counts and reply");
    }
}
