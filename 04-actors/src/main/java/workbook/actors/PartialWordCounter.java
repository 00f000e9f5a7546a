package workbook.actors;

import workbook.actors.api.Actor;
import workbook.actors.api.wordcount.WordCountProtocol.AddWords;
import workbook.actors.api.wordcount.WordCountProtocol.GetPartialCounts;
import workbook.actors.api.wordcount.WordCountProtocol.PartialCounts;
import workbook.kit.Todo;

/**
 * Exercise 4.1, step 1. A helper of {@link WordCounter} that counts part of the words. It handles one message at a
 * time, so its fields need no lock.
 *
 * <p>Rule 1: a message never changes after it is sent, and its recipient cannot change the sender's state through it.
 */
public final class PartialWordCounter extends Actor {
    /**
     * Counts the words of an {@link AddWords}. Replies to a {@link GetPartialCounts} with a {@link PartialCounts},
     * without resetting the counts. Passes any other message to {@link #unhandled}.
     */
    @Override
    public void receive(Object message) {
        // TODO 4.1, step 1: Switch on the message, as WordCounter does. To reply, call sender().tell(reply, self()).
        // About 7 lines.
        throw new Todo("4.1", "count words and reply with the counts");
    }
}
