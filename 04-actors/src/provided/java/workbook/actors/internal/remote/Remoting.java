package workbook.actors.internal.remote;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSelection;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Recipient;
import workbook.actors.api.SystemEvent;
import workbook.actors.internal.LocalActorSystem;
import workbook.actors.internal.RemoteTransport;
import workbook.actors.internal.RuntimeComponentFactory;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.PathParser;
import workbook.actors.spi.remote.EnvelopeCodec;
import workbook.actors.spi.remote.RefCodec;
import workbook.actors.spi.remote.RemoteEnvelope;
import workbook.actors.spi.remote.UniqueAddress;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;

/**
 * Sends and receives the remote messages of one system. There is no handshake: every frame identifies its origin, so a
 * lost or late frame does not affect other frames. Thread-safe.
 */
public final class Remoting implements RemoteTransport {
    private final LocalActorSystem system;
    private final InboundFrameListener inboundListener = new InboundFrameListener();
    private final PathParser pathParser;
    private final CachingRefCodec refCodec;
    private final EnvelopeCodec envelopeCodec;
    private final ConnectionManager connectionManager;

    /** The root ref, with the advertised address. Completed after binding, which determines the port. */
    private final CompletableFuture<RemoteActorRef> root = new CompletableFuture<>();

    private Remoting(LocalActorSystem system, CborCodec codec) {
        RuntimeComponentFactory factory = system.getFactory();
        this.system = system;
        this.pathParser = factory.createPathParser();
        this.refCodec = new CachingRefCodec(factory.createRefCodec(new SystemRefProvider()));
        this.envelopeCodec = factory.createEnvelopeCodec(codec.createSerializer(refCodec));
        this.connectionManager = new ConnectionManager(
                factory, address -> system.getHost().network().connect(address, inboundListener));
    }

    /** Starts remoting, and listens if {@code settings} has a bind address. */
    public static Remoting start(LocalActorSystem system, ActorSystemSettings settings, CborCodec codec) {
        Remoting remoting = new Remoting(system, codec);
        Address address = settings.bindAddress()
                .map(bind -> system.getHost().network().listen(bind, remoting.inboundListener))
                .map(bound ->
                        resolveAdvertisedAddress(settings.advertisedAddress().orElse(bound), bound))
                .orElseGet(() -> new Address("caller-" + Long.toHexString(system.getIncarnation()), 0));
        ActorPath root = ActorPath.ofRemote(system.getName(), address);
        try {
            remoting.pathParser.parse(root.toString());
        } catch (IllegalArgumentException invalidHost) {
            throw new InvalidInputException("'" + address.host() + "' is not a valid host name", invalidHost);
        }
        remoting.root.complete(new RemoteActorRef(remoting, root, system.getIncarnation(), 0));
        return remoting;
    }

    private static Address resolveAdvertisedAddress(Address configured, Address bound) {
        return configured.port() == 0 ? new Address(configured.host(), bound.port()) : configured;
    }

    static InternalActorRef toInternalRef(ActorRef ref) {
        if (ref instanceof InternalActorRef internalRef) {
            return internalRef;
        }
        throw new IllegalArgumentException(ref + " is not serializable: no actor system created it");
    }

    @Override
    public Optional<Address> getAddress() {
        return Optional.of(root.join().getUniqueAddress().address());
    }

    @Override
    public ActorSelection createSelection(ActorPath path) {
        return new RemoteActorSelection(this, path);
    }

    @Override
    public void close() {
        connectionManager.close();
    }

    void sendMessage(UniqueAddress peer, Recipient recipient, Object message, @Nullable ActorRef sender) {
        system.getTracer().recordSend(requireNonNull(message, "message"), sender, recipient);
        byte[] frame;
        try {
            String to = recipient instanceof InternalActorRef ref
                    ? refCodec.encode(ref)
                    : recipient.path().toString();
            String from = sender == null ? "" : refCodec.encode(toInternalRef(sender));
            frame = envelopeCodec.encode(new RemoteEnvelope(encodeOrigin(), to, from, message));
        } catch (IllegalArgumentException notSerializable) {
            system.publishDeadLetter(message, sender, recipient.path(), String.valueOf(notSerializable.getMessage()));
            return;
        }
        if (!connectionManager.sendFrame(peer, frame)) {
            system.publishDeadLetter(
                    message, sender, recipient.path(), "the connection is closed or its buffer is full");
        }
    }

    /** Publishes an inbound message for a non-local {@code recipient} as a dead letter. It is never forwarded. */
    void rejectMisaddressed(Object message, @Nullable ActorRef sender, ActorPath recipient) {
        system.publishDeadLetter(message, sender, recipient, "the recipient is in another system or incarnation");
    }

    private String encodeOrigin() {
        return refCodec.encode(root.join());
    }

    /** Receives frames. An exception from these methods closes only the affected connection. */
    private final class InboundFrameListener implements FrameListener {
        /**
         * Consecutive frames usually have the same route, and comparing three strings is cheaper than decoding them.
         */
        private volatile @Nullable ResolvedRoute lastRoute;

        @Override
        public void onFrame(Connection from, byte[] frame) {
            if (!root.isDone()) {
                return; // The system is still starting, so no recipient exists.
            }
            RemoteEnvelope envelope = envelopeCodec.decode(frame);
            ResolvedRoute cached = lastRoute;
            if (cached != null && cached.matches(from, envelope)) {
                cached.recipient().deliverInbound(envelope.message(), cached.sender());
            } else {
                resolveAndDeliver(from, envelope);
            }
        }

        private void resolveAndDeliver(Connection from, RemoteEnvelope envelope) {
            // The origin is local if this system connected to itself through a host alias.
            if (refCodec.decode(envelope.origin()) instanceof RemoteActorRef origin) {
                connectionManager.onFrameReceived(from, origin.getUniqueAddress());
            }
            ActorRef sender = envelope.sender().isEmpty() ? null : refCodec.decode(envelope.sender());
            if (envelope.recipient().contains("#")) {
                InternalActorRef recipient = toInternalRef(refCodec.decode(envelope.recipient()));
                lastRoute = new ResolvedRoute(
                        from, envelope.origin(), envelope.recipient(), envelope.sender(), recipient, sender);
                recipient.deliverInbound(envelope.message(), sender);
            } else {
                for (ActorRef found :
                        system.resolveRecipients(pathParser.parse(envelope.recipient()), envelope.message(), sender)) {
                    toInternalRef(found).deliverInbound(envelope.message(), sender);
                }
            }
        }

        @Override
        public void onClosed(Connection connection, String reason) {
            lastRoute = null; // The next frame may have to restore a route in Associations.
            // The refs exchanged with this peer would otherwise stay cached. Those still in use are cached again.
            refCodec.clear();
            for (Address address : connectionManager.onConnectionClosed(connection)) {
                system.getEventStream().publish(new SystemEvent.Disassociated(address, reason));
            }
        }
    }

    private final class SystemRefProvider implements RefCodec.RefProvider {
        @Override
        public UniqueAddress getLocalAddress() {
            return root.join().getUniqueAddress();
        }

        @Override
        public ActorRef resolveLocalRef(ActorPath path, int uid) {
            return system.resolveRef(path, uid);
        }

        @Override
        public ActorRef createRemoteRef(ActorPath path, long incarnation, int uid) {
            return new RemoteActorRef(Remoting.this, path, incarnation, uid);
        }
    }
}
