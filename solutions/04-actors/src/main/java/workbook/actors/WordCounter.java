package workbook.actors;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.actors.api.wordcount.WordCountProtocol.AddWords;
import workbook.actors.api.wordcount.WordCountProtocol.GetCounts;
import workbook.actors.api.wordcount.WordCountProtocol.GetPartialCounts;
import workbook.actors.api.wordcount.WordCountProtocol.PartialCounts;
import workbook.actors.api.wordcount.WordCountProtocol.TotalCounts;

/**
 * Exercise 4.1, steps 2 and 3. Routes words to its helpers, and sums their counts on request. It never blocks.
 *
 * <p>Rule 2: {@code sender()} returns the sender of the current message, never that of an earlier one.
 */
public final class WordCounter extends Actor {
    private final Props helperProps;
    private final int helperCount;
    // @drop routing-state 2
    private final List<ActorRef> helpers = new ArrayList<>();
    private int nextHelperIndex;
    // @end
    // @drop pending-requests 3
    private final Map<Long, PendingRequest> pendingRequests = new HashMap<>();
    private long nextRequestId;

    /** A {@link GetCounts} request to which some helpers have not replied yet. */
    private record PendingRequest(ActorRef replyTo, List<PartialCounts> partials) {}
    // @end

    /** {@code helperCount} must be at least 1. */
    public WordCounter(Props helperProps, int helperCount) {
        this.helperProps = helperProps;
        this.helperCount = helperCount;
    }

    /** Starts the helpers from {@code helperProps}, as children named {@code helper-0}, {@code helper-1} and so on. */
    @Override
    public void preStart() {
        // @todo create-helpers 2 start the helpers
        // @say Keep the refs that context().actorOf(props, name) returns.
        for (int i = 0; i < helperCount; i++) {
            helpers.add(context().actorOf(helperProps, "helper-" + i));
        }
        // @end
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
        // @todo route-words 2 route the words to a helper
        // @say Keep the index of the next helper in a field.
        helpers.get(nextHelperIndex).tell(add, self());
        nextHelperIndex = (nextHelperIndex + 1) % helperCount;
        // @end
    }

    /** Sends each helper a {@link GetPartialCounts}. Another {@link GetCounts} may arrive before they reply. */
    private void requestPartialCounts() {
        // @todo start-request 3 request the helpers' counts
        // @say Assign a request id. What must you know when the replies arrive?
        // @part number
        long requestId = nextRequestId++;
        // @end
        pendingRequests.put(requestId, new PendingRequest(sender(), new ArrayList<>()));
        helpers.forEach(helper -> helper.tell(new GetPartialCounts(requestId), self()));
        // @end
    }

    /**
     * Stores {@code partial} without modifying it. After the last reply to a request, removes the request and sends
     * {@link TotalCounts} from {@code self()} to its sender. Requests may complete in any order.
     */
    private void collectPartialCounts(PartialCounts partial) {
        // @todo collect-counts 3 sum the partial counts and reply
        // @say Replies arrive in any order. Remove a request when it is complete.
        PendingRequest request = requireNonNull(pendingRequests.get(partial.requestId()));
        request.partials().add(partial);
        if (request.partials().size() == helperCount) {
            pendingRequests.remove(partial.requestId());
            // @part answer
            request.replyTo().tell(new TotalCounts(mergeCounts(request.partials())), self());
            // @end
        }
        // @end
    }

    // @drop total 3
    private static Map<String, Long> mergeCounts(List<PartialCounts> partials) {
        Map<String, Long> total = new HashMap<>();
        for (PartialCounts partial : partials) {
            // @part merge-counts
            partial.counts().forEach((word, count) -> total.merge(word, count, Long::sum));
            // @end
        }
        return Map.copyOf(total);
    }
    // @end
}
