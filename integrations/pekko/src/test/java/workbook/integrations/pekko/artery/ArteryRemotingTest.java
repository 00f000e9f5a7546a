package workbook.integrations.pekko.artery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.mockito.Mockito.mock;
import static workbook.integrations.pekko.RemoteSystemsExtension.ANY_PORT;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.serialization.SerializationExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import scala.jdk.javaapi.CollectionConverters;
import workbook.actors.MessageRecorder;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.SystemEvent;
import workbook.actors.spi.remote.PayloadSerializer;
import workbook.integrations.pekko.RemoteSystemsExtension;
import workbook.integrations.pekko.RemoteSystemsExtension.RemoteNode;
import workbook.kit.InvalidInputException;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.kit.net.CloseReasons;
import workbook.kit.net.Connection;
import workbook.testkit.Await;

/** End-to-end tests of remoting on Pekko, over loopback. */
@Timeout(180)
class ArteryRemotingTest {
    private static final ActorSystemSettings CLIENT_SETTINGS =
            ActorSystemSettings.of("test").withMessageTypes(SampleProtocol.class);

    sealed interface SampleProtocol {}

    record TextMessage(String text) implements SampleProtocol {}

    @SuppressWarnings("ArrayRecordComponent") // The test requires a byte array.
    record BinaryMessage(byte[] bytes) implements SampleProtocol {}

    record ActorRefMessage(ActorRef ref) implements SampleProtocol {}

    record UnregisteredMessage(String text) {}

    @RegisterExtension
    final RemoteSystemsExtension systems = new RemoteSystemsExtension();

    @Test
    void roundTripsActorRef() {
        RemoteNode server = startServer(ANY_PORT);
        RemoteNode client = systems.startSystem(CLIENT_SETTINGS, null);

        client.selectProbeOf(server).tell(new ActorRefMessage(client.probe().getRef()));
        ActorRefMessage received = (ActorRefMessage) server.probe().takeNext().message();
        received.ref().tell(received, server.probe().getRef());

        MessageRecorder.RecordedMessage reply = client.probe().takeNext();
        assertThat(reply.message()).isEqualTo(new ActorRefMessage(client.probe().getRef()));
        assertThat(reply.sender().path()).isEqualTo(client.selectProbeOf(server).path());
    }

    @Test
    void completesAskOverIpv6() throws IOException {
        assumeTrue(NetworkInterface.getByInetAddress(InetAddress.getAllByName("::1")[0]) != null);
        RemoteNode server = startServer(new Address("::1", 0));
        RemoteNode client = systems.startSystem(CLIENT_SETTINGS, null);

        var replyFuture =
                client.system().ask(client.selectProbeOf(server), new TextMessage("héllo"), Duration.ofMinutes(1));
        server.probe().takeNext().sender().tell(new TextMessage("你好"));

        assertThat(replyFuture.join()).isEqualTo(new TextMessage("你好"));
        assertThat(client.systemEvents()).isEmpty();
    }

    @Test
    void preservesMessageOrderAcrossRefAndSelection() {
        RemoteNode server = startServer(ANY_PORT);
        RemoteNode client = systems.startSystem(CLIENT_SETTINGS, null);
        ActorRef ref = resolveProbeRef(server, client);
        List<Object> messages = IntStream.range(0, 1000)
                .<Object>mapToObj(i -> new TextMessage("" + i))
                .toList();

        for (int i = 0; i < messages.size(); i++) {
            (i % 2 == 0 ? ref : client.selectProbeOf(server)).tell(messages.get(i));
        }

        assertThat(server.probe().takeNext(messages.size())).isEqualTo(messages);
    }

    @Test
    void publishesDeadLetterOnlyForOversizedMessage() {
        RemoteNode server = startServer(ANY_PORT);
        RemoteNode client = systems.startSystem(CLIENT_SETTINGS, null);
        BinaryMessage tooLarge = new BinaryMessage(new byte[Connection.MAX_FRAME_BYTES]);
        byte[] payloadBelowLimit = new byte[Connection.MAX_FRAME_BYTES - 1024];
        new Random(1).nextBytes(payloadBelowLimit);

        client.selectProbeOf(server).tell(tooLarge);
        client.selectProbeOf(server).tell(new BinaryMessage(payloadBelowLimit));

        assertThat(((BinaryMessage) server.probe().takeNext().message()).bytes())
                .isEqualTo(payloadBelowLimit);
        assertThat(client.awaitFirstEvent(SystemEvent.DeadLetter.class).message())
                .isSameAs(tooLarge);
    }

    @Test
    void deliversOnlyTypesRegisteredOnBothSystems() {
        RemoteNode server = startServer(ANY_PORT);
        RemoteNode client = systems.startSystem(
                CLIENT_SETTINGS.withMessageTypes(SampleProtocol.class, UnregisteredMessage.class), null);

        List.of(new UnregisteredMessage("x"), "a string", new IOException(), new TextMessage("last"))
                .forEach(client.selectProbeOf(server)::tell);

        assertThat(server.probe().takeNext().message()).isEqualTo(new TextMessage("last"));
    }

    @Test
    void disablesAllOtherSerializers() {
        try (RealHost host = RealHost.builder("bare").start()) {
            ExtendedActorSystem system = new ArteryRemoting(host, CLIENT_SETTINGS, event -> {})
                    .start(ConfigFactory.parseString("pekko.loglevel = OFF"), ignored -> mock(PayloadSerializer.class));
            var serializers = CollectionConverters.asJava(
                    SerializationExtension.get(system).serializerByIdentity());
            var _ = system.terminate();

            assertThat(serializers.values())
                    .extracting(serializer -> serializer.getClass().getSimpleName())
                    .containsExactlyInAnyOrder(
                            "RecordSerializer",
                            "ArteryMessageSerializer",
                            "MessageContainerSerializer",
                            "DisabledJavaSerializer",
                            "NullSerializer$");
        }
    }

    @Test
    void reachesRestartedPeerByPathButNotByStaleRef() {
        RemoteNode first = startServer(ANY_PORT);
        RemoteNode client = systems.startSystem(CLIENT_SETTINGS, null);
        ActorRef staleRef = resolveProbeRef(first, client);

        first.system().terminate().join();
        assertThat(client.awaitFirstEvent(SystemEvent.Disassociated.class).address())
                .isEqualTo(first.getAddress());
        RemoteNode second = startServer(first.getAddress());

        Await.waitUntil("the new system is reached", () -> {
            staleRef.tell(new TextMessage("stale"));
            client.selectProbeOf(second).tell(new TextMessage("fresh"));
            return second.probe().drainMessages().contains(new TextMessage("fresh"));
        });
        assertThat(second.awaitFirstEvent(SystemEvent.DeadLetter.class).message())
                .isEqualTo(new TextMessage("stale"));
    }

    @Test
    void publishesEventWhenConnectFails() {
        RemoteNode terminatedServer = startServer(ANY_PORT);
        RemoteNode client = systems.startSystem(CLIENT_SETTINGS, null);
        terminatedServer.system().terminate().join();

        client.selectProbeOf(terminatedServer).tell(new TextMessage("ping"));

        assertThat(client.awaitFirstEvent(SystemEvent.Disassociated.class))
                .isEqualTo(new SystemEvent.Disassociated(terminatedServer.getAddress(), CloseReasons.CANNOT_CONNECT));
    }

    @Test
    void reportsUnreachableClientWithoutClosingOtherConnections() throws IOException {
        RemoteNode server = startServer(ANY_PORT);
        RemoteNode client = systems.startSystem(CLIENT_SETTINGS, null);
        resolveProbeRef(server, client);
        try (ServerSocket firewall = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            Address advertisedAddress = new Address(ANY_PORT.host(), firewall.getLocalPort());
            RemoteNode unreachableClient = systems.startSystem(
                    CLIENT_SETTINGS.withBindAddress(ANY_PORT).withAdvertisedAddress(advertisedAddress), null);

            unreachableClient.selectProbeOf(server).tell(new TextMessage("ping"));

            assertThat(unreachableClient
                            .awaitFirstEvent(SystemEvent.Disassociated.class)
                            .reason())
                    .contains("firewall");
            assertThat(client.systemEvents()).isEmpty();
        }
    }

    @Test
    void rejectsInvalidHostNameAtStartup() {
        assertThatThrownBy(() -> systems.startSystem(
                        CLIENT_SETTINGS.withBindAddress(ANY_PORT).withAdvertisedAddress(new Address("pc_7", 0)), null))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("'pc_7'");
    }

    private RemoteNode startServer(Address address) {
        return systems.startSystem(CLIENT_SETTINGS.withBindAddress(address), null);
    }

    private static ActorRef resolveProbeRef(RemoteNode server, RemoteNode client) {
        client.selectProbeOf(server)
                .tell(new TextMessage("ping"), client.probe().getRef());
        server.probe()
                .takeNext()
                .sender()
                .tell(new TextMessage("pong"), server.probe().getRef());
        return client.probe().takeNext().sender();
    }
}
