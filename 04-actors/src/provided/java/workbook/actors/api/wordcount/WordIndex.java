package workbook.actors.api.wordcount;

import java.util.concurrent.CompletableFuture;

/** A slow store of word counts, such as a database. Thread-safe. */
@FunctionalInterface
public interface WordIndex {
    /** Returns a future of the count of {@code word} without blocking. A thread of the index completes it. */
    CompletableFuture<Long> fetchCount(String word);
}
