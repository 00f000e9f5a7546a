package workbook.actors;

import java.util.HashMap;
import java.util.Map;
import workbook.actors.api.Actor;
import workbook.actors.api.wordcount.WordCountProtocol.AddWords;
import workbook.actors.api.wordcount.WordCountProtocol.GetPartialCounts;
import workbook.actors.api.wordcount.WordCountProtocol.PartialCounts;

/**
 * Exercise 4.1, step 1. A helper of {@link WordCounter} that counts part of the words. It handles one message at a
 * time, so its fields need no lock.
 *
 * <p>Rule 1: a message never changes after it is sent, and its recipient cannot change the sender's state through it.
 */
public final class PartialWordCounter extends Actor {
    // @drop counts 1
    private final Map<String, Long> counts = new HashMap<>();

    // @end
    /**
     * Counts the words of an {@link AddWords}. Replies to a {@link GetPartialCounts} with a {@link PartialCounts},
     * without resetting the counts. Passes any other message to {@link #unhandled}.
     */
    @Override
    public void receive(Object message) {
        // @todo count-words 1 count words and reply with the counts
        // @say Switch on the message, as WordCounter does.
        // @say To reply, call sender().tell(reply, self()).
        switch (message) {
            case AddWords add -> add.words().forEach(word -> counts.merge(word, 1L, Long::sum));
            // @part send-counts
            case GetPartialCounts request ->
                sender().tell(new PartialCounts(request.requestId(), Map.copyOf(counts)), self());
            // @end
            default -> unhandled(message);
        }
        // @end
    }
}
