package workbook.actors.api.wordcount;

import java.util.List;
import java.util.Map;

/**
 * The messages between a word counter and its helpers. {@link PartialCounts} and {@link TotalCounts} do not copy their
 * map: the sender is responsible for its immutability.
 */
public sealed interface WordCountProtocol {
    /** Adds {@code words} to the counts. The counter forwards it to one helper. There is no reply. */
    record AddWords(List<String> words) implements WordCountProtocol {
        public AddWords {
            words = List.copyOf(words);
        }
    }

    /** A request to the counter. The reply is {@link TotalCounts}. */
    record GetCounts() implements WordCountProtocol {}

    /** The count of each word that was added before the {@link GetCounts} request. */
    record TotalCounts(Map<String, Long> counts) implements WordCountProtocol {}

    /** A request to a helper. The reply is a {@link PartialCounts} with the same {@code requestId}. */
    record GetPartialCounts(long requestId) implements WordCountProtocol {}

    /** The current counts of one helper. */
    record PartialCounts(long requestId, Map<String, Long> counts) implements WordCountProtocol {}
}
