package workbook.actors.api.wordcount;

/** The messages of an actor that looks up words in a slow index. */
public sealed interface LookupProtocol {
    /** The reply is {@link LookupSucceeded} or {@link LookupFailed}. */
    record LookupRequest(String word) implements LookupProtocol {}

    record LookupSucceeded(String word, long count) implements LookupProtocol {}

    /** The lookup failed. A retry may succeed. */
    record LookupFailed(String word) implements LookupProtocol {}

    /** The reply is {@link CacheSize}. */
    record GetCacheSize() implements LookupProtocol {}

    record CacheSize(int wordCount) implements LookupProtocol {}
}
