package workbook.actors;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.wordcount.LookupProtocol.CacheSize;
import workbook.actors.api.wordcount.LookupProtocol.GetCacheSize;
import workbook.actors.api.wordcount.LookupProtocol.LookupFailed;
import workbook.actors.api.wordcount.LookupProtocol.LookupRequest;
import workbook.actors.api.wordcount.LookupProtocol.LookupSucceeded;
import workbook.actors.api.wordcount.WordIndex;

/**
 * Exercise 4.9, a bug hunt. Looks up words in a slow index without blocking, and caches the results. It works if the
 * index completes its futures synchronously. With an asynchronous index, replies go to the wrong sender and the cache
 * is sometimes corrupted. Find both bugs.
 *
 * <p>Each request gets one reply, after which its sender is not retained. A request that follows a
 * {@link LookupSucceeded} finds the word cached. A failure is not cached. Assume that {@code fetchCount} reports a
 * failure only through its future.
 *
 * <p>Rule 23: an actor's fields and its {@code sender()} are accessed only while it handles a message.
 */
public final class CachingLookup extends Actor {
    // @drop cache 2
    /** Passes a result from the index's thread to this actor. */
    private record CacheUpdate(String word, long count) {}
    // @end

    private final WordIndex index;
    private final Map<String, Long> cache = new HashMap<>();

    public CachingLookup(WordIndex index) {
        this.index = index;
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case LookupRequest request -> lookUpWord(request.word());
            case GetCacheSize _ -> sender().tell(new CacheSize(cache.size()), self());
            // @drop update-cache 2
            case CacheUpdate update -> cache.put(update.word(), update.count());
            // @end
            default -> unhandled(message);
        }
    }

    private void lookUpWord(String word) {
        Long cached = cache.get(word);
        if (cached != null) {
            sender().tell(new LookupSucceeded(word, cached), self());
            return;
        }
        ActorRef self = self();
        // @swap capture-sender 1
        // @with CompletableFuture<Long> count = index.fetchCount(word);
        ActorRef replyTo = sender(); // When the callback runs, sender() may return another ref.
        CompletableFuture<Long> count = index.fetchCount(word);
        // @end
        var _ = count.whenComplete((found, failure) -> {
            if (failure == null) {
                // @swap store 2
                // @with cache.put(word, found);
                self.tell(new CacheUpdate(word, found));
                // @end
            }
            Object reply = failure == null ? new LookupSucceeded(word, found) : new LookupFailed(word);
            // @swap reply 1
            // @with sender().tell(reply, self);
            replyTo.tell(reply, self);
            // @end
        });
    }
}
