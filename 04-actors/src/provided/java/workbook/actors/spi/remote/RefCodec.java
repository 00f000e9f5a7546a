package workbook.actors.spi.remote;

import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.InternalActorRef;

/** Encodes refs as strings that are valid in every system, and decodes them. Thread-safe. */
public interface RefCodec {
    String encode(InternalActorRef ref);

    /** Throws {@link IllegalArgumentException} if {@code encoded} is malformed. */
    ActorRef decode(String encoded);

    /** Creates the refs of one system. */
    interface RefProvider {
        /** Returns the advertised address and the incarnation of this system. */
        UniqueAddress getLocalAddress();

        /**
         * Returns the ref of a local actor. If the actor has stopped, messages to the ref are dead letters.
         *
         * @param path may have an address, which is ignored
         */
        ActorRef resolveLocalRef(ActorPath path, int uid);

        /** Returns a ref that sends messages over the network. {@code path} must have an address. */
        ActorRef createRemoteRef(ActorPath path, long incarnation, int uid);
    }
}
