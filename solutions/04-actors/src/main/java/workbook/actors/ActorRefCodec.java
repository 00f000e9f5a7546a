package workbook.actors;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.PathParser;
import workbook.actors.spi.remote.RefCodec;
import workbook.kit.net.Address;

/**
 * Exercise 4.8, step 3. Encodes a ref as its path with an address, {@code #}, its incarnation, a dot and its uid, both
 * in decimal: {@code workbook://cluster@10.0.0.7:7077/user/master#8214.3}. The uid may be negative, because its
 * {@code int} counter can overflow. Stateless, so thread-safe.
 *
 * <p>Rule 20: a ref identifies the same actor in every system. It is local if it has this system's incarnation,
 * regardless of its address.
 */
public final class ActorRefCodec implements RefCodec {
    // @drop ref-pattern 3
    private static final Pattern REF_PATTERN = Pattern.compile("(?<path>[^#]*)#(?<incarnation>\\d+)\\.(?<uid>-?\\d+)");
    // @end

    private final PathParser pathParser;
    private final RefProvider provider;

    public ActorRefCodec(PathParser pathParser, RefProvider provider) {
        this.pathParser = pathParser;
        this.provider = provider;
    }

    @Override
    public String encode(InternalActorRef ref) {
        // @todo write-ref 3 encode a ref
        // @say A local ref's path has no address. A remote ref's path has one.
        ActorPath path = ref.path();
        // @part local-address
        Address address = path.address().orElse(provider.getLocalAddress().address());
        // @end
        ActorPath addressed = new ActorPath(path.system(), Optional.of(address), path.names());
        return addressed + "#" + ref.getIncarnation() + "." + ref.getUid();
        // @end
    }

    /**
     * Throws {@link IllegalArgumentException} if any part, including the address, is missing or malformed. It may
     * accept or reject a number that {@link Long#parseLong} reads but {@link #encode} never writes, such as {@code +1},
     * {@code 01} or an incarnation below 1.
     */
    @Override
    public ActorRef decode(String encoded) {
        // @todo read-ref 3 decode a ref
        // @say Parse the string, then get a local or a remote ref from provider.
        Matcher ref = REF_PATTERN.matcher(encoded);
        if (!ref.matches()) {
            throw new IllegalArgumentException("malformed ref: " + encoded);
        }
        ActorPath path = pathParser.parse(ref.group("path"));
        if (path.address().isEmpty()) {
            throw new IllegalArgumentException("encoded ref has no address: " + encoded);
        }
        long incarnation = Long.parseLong(ref.group("incarnation"));
        int uid = Integer.parseInt(ref.group("uid"));
        // @part is-local
        boolean isLocal = incarnation == provider.getLocalAddress().incarnation();
        // @end
        return isLocal ? provider.resolveLocalRef(path, uid) : provider.createRemoteRef(path, incarnation, uid);
        // @end
    }
}
