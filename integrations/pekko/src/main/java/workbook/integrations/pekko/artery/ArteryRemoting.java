package workbook.integrations.pekko.artery;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.pekko.Done;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.remote.RemoteActorRefProvider;
import org.apache.pekko.remote.RemoteTransportException;
import org.apache.pekko.remote.artery.ArteryTransport;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;
import org.apache.pekko.serialization.DisabledJavaSerializer;
import org.apache.pekko.serialization.SerializationSetup;
import org.apache.pekko.serialization.SerializerDetails;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.SystemEvent;
import workbook.actors.spi.remote.PayloadSerializer;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;
import workbook.kit.host.Host;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.kit.net.ServerSockets;

/** Configures Artery for one system: always with TLS, and on loopback unless a token is set. Thread-safe. */
public final class ArteryRemoting {
    /** Artery sends replies over a separate connection, so a client-only system must also listen. */
    private static final Address DEFAULT_BIND_ADDRESS = new Address("127.0.0.1", 0);

    /** The serializers for Artery's handshake and for the envelope of a message to an actor selection. */
    private static final Set<String> REQUIRED_SERIALIZERS = Set.of("artery", "pekko-containers");

    /** Longer than the one second for which Artery flushes outbound messages at shutdown. */
    private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(2);

    private static final ClassLoader LOADER = ArteryRemoting.class.getClassLoader();

    private final ActorSystemSettings settings;
    private final Address bindAddress;
    private final Address advertisedAddress;
    private final InetAddress bindHost;
    private final MutualTls tls;
    private final ConnectionProbeRegistry probes;

    /** Validates the addresses in {@code settings}, and throws {@link InvalidInputException} if one is unusable. */
    public ArteryRemoting(Host host, ActorSystemSettings settings, Consumer<SystemEvent> eventListener) {
        this.settings = settings;
        bindAddress = settings.bindAddress().orElse(DEFAULT_BIND_ADDRESS);
        advertisedAddress = settings.advertisedAddress().orElse(bindAddress);
        if (!PekkoAddresses.isValidUriHost(advertisedAddress)) {
            throw new InvalidInputException(
                    "--engine pekko cannot use '" + TerminalText.escapeLine(advertisedAddress.host())
                            + "' as a host name: advertise an IP address, or a name of letters, digits, dots and hyphens");
        }
        bindHost = ServerSockets.checkBindable(bindAddress, host.token().isPresent());
        tls = new MutualTls(new ClusterCertificateAuthority(host.token()), advertisedAddress);
        probes = new ConnectionProbeRegistry(host.io(), () -> new ConnectionProbe(tls, bindHost), eventListener);
    }

    /** Starts a listening system that serializes messages with the serializer from {@code serializerFactory}. */
    public ExtendedActorSystem start(
            Config actorConfig, Function<ExtendedActorSystem, PayloadSerializer> serializerFactory) {
        Config config = createTransportConfig()
                .withFallback(createSerializerConfig())
                .withFallback(ConfigFactory.parseResources(ArteryRemoting.class, "artery.conf"))
                .withFallback(actorConfig);
        ActorSystemSetup setup = ActorSystemSetup.create(
                BootstrapSetup.create(config).withClassloader(LOADER),
                SSLEngineProviderSetup.create(starting -> tls),
                SerializationSetup.create(starting -> List.of(SerializerDetails.create(
                        "records", new RecordSerializer(serializerFactory.apply(starting)), settings.messageTypes()))));
        ExtendedActorSystem system;
        try {
            system = (ExtendedActorSystem) ActorSystem.create(settings.name(), setup);
        } catch (RemoteTransportException bindError) {
            throw ServerSockets.createBindError(bindAddress, "the port is in use");
        }
        CoordinatedShutdown.get(system).addTask(CoordinatedShutdown.PhaseBeforeServiceUnbind(), "close-probes", () -> {
            probes.closeAll();
            system.scheduler().scheduleOnce(FLUSH_TIMEOUT, () -> abortStreams(system), system.dispatcher());
            return CompletableFuture.completedStage(Done.done());
        });
        return system;
    }

    /** Publishes {@link SystemEvent.Disassociated} if {@code peer} is, or later becomes, unreachable. */
    public void monitorAddress(Address peer) {
        probes.startProbe(peer);
    }

    /**
     * Aborts Artery's streams. Artery releases its port only after every stream has completed, with no timeout, and an
     * outbound stream sometimes misses the shutdown signal and stays open until the peer disconnects.
     */
    private static void abortStreams(ExtendedActorSystem system) {
        ArteryTransport transport = (ArteryTransport) ((RemoteActorRefProvider) system.provider()).transport();
        transport.materializer().shutdown();
        transport.controlMaterializer().shutdown();
    }

    private Config createTransportConfig() {
        return ConfigFactory.parseMap(Map.of(
                        "bind.hostname", bindHost.getHostAddress(),
                        "bind.port", bindAddress.port(),
                        "canonical.hostname", PekkoAddresses.toUriHost(advertisedAddress),
                        "canonical.port", advertisedAddress.port() == 0 ? bindAddress.port() : advertisedAddress.port(),
                        "advanced.maximum-frame-size", Connection.MAX_FRAME_BYTES))
                .atPath("pekko.remote.artery");
    }

    /** Disables Pekko's default serializers, which accept strings, exceptions, {@code PoisonPill} and more. */
    private static Config createSerializerConfig() {
        String path = "pekko.actor.serializers";
        Map<String, String> disabled = new HashMap<>();
        for (String name :
                ConfigFactory.defaultReference(LOADER).getObject(path).keySet()) {
            if (!REQUIRED_SERIALIZERS.contains(name)) {
                disabled.put(name, DisabledJavaSerializer.class.getName());
            }
        }
        return ConfigFactory.parseMap(disabled).atPath(path);
    }
}
