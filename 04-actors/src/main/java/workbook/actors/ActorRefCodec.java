package workbook.actors;

import workbook.actors.api.ActorRef;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.PathParser;
import workbook.actors.spi.remote.RefCodec;
import workbook.kit.Todo;

/**
 * Exercise 4.8, step 3. Encodes a ref as its path with an address, {@code #}, its incarnation, a dot and its uid, both
 * in decimal: {@code workbook://cluster@10.0.0.7:7077/user/master#8214.3}. The uid may be negative, because its
 * {@code int} counter can overflow. Stateless, so thread-safe.
 *
 * <p>Rule 20: a ref identifies the same actor in every system. It is local if it has this system's incarnation,
 * regardless of its address.
 */
public final class ActorRefCodec implements RefCodec {
    private final PathParser pathParser;
    private final RefProvider provider;

    public ActorRefCodec(PathParser pathParser, RefProvider provider) {
        this.pathParser = pathParser;
        this.provider = provider;
    }

    @Override
    public String encode(InternalActorRef ref) {
        // TODO 4.8, step 3: A local ref's path has no address. A remote ref's path has one. About 5 lines.
        throw new Todo("4.8", "encode a ref");
    }

    /**
     * Throws {@link IllegalArgumentException} if any part, including the address, is missing or malformed. It may
     * accept or reject a number that {@link Long#parseLong} reads but {@link #encode} never writes, such as {@code +1},
     * {@code 01} or an incarnation below 1.
     */
    @Override
    public ActorRef decode(String encoded) {
        // TODO 4.8, step 3: Parse the string, then get a local or a remote ref from provider. About 12 lines.
        throw new Todo("4.8", "decode a ref");
    }
}
