package workbook.actors.internal.remote;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.remote.RefCodec;

/** Caches encoded and decoded refs, because most frames contain the same few. Thread-safe. */
final class CachingRefCodec implements RefCodec {
    private static final int MAX_ENTRIES = 4096;
    private static final int MAX_ENCODED_LENGTH = 256;

    private final RefCodec delegate;
    private final Map<InternalActorRef, String> encodedByRef = new ConcurrentHashMap<>();
    private final Map<String, ActorRef> refsByEncoded = new ConcurrentHashMap<>();

    CachingRefCodec(RefCodec delegate) {
        this.delegate = delegate;
    }

    @Override
    public String encode(InternalActorRef ref) {
        String encoded = encodedByRef.get(ref);
        if (encoded == null) {
            encoded = delegate.encode(ref);
            putBounded(encodedByRef, ref, encoded, encoded.length());
        }
        return encoded;
    }

    @Override
    public ActorRef decode(String encoded) {
        ActorRef ref = refsByEncoded.get(encoded);
        if (ref == null) {
            ref = delegate.decode(encoded);
            putBounded(refsByEncoded, encoded, ref, encoded.length());
        }
        return ref;
    }

    /** Removes every entry. A cached local ref retains its actor's state, even after the actor has stopped. */
    void clear() {
        encodedByRef.clear();
        refsByEncoded.clear();
    }

    /** Adds an entry, clearing {@code cache} if it is full. This bounds memory use and keeps lookups lock-free. */
    private static <K, V> void putBounded(Map<K, V> cache, K key, V value, int length) {
        if (cache.size() >= MAX_ENTRIES) {
            cache.clear();
        }
        if (length <= MAX_ENCODED_LENGTH) {
            cache.put(key, value);
        }
    }
}
