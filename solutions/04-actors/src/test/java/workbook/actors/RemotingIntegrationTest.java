package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import workbook.actors.ActorSystemFixture.SystemNode;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSelection;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Props;
import workbook.actors.api.Recipient;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.Terminated;
import workbook.actors.api.testing.TestProbe;
import workbook.kit.InvalidInputException;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.kit.net.CloseReasons;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;

/** End-to-end tests of remoting, over TCP on loopback. */
class RemotingIntegrationTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    sealed interface WireMessage {}

    sealed interface Shape {}

    enum Colour {
        RED
    }

    record Dot() implements Shape {}

    record Box(int side, List<Shape> inside) implements Shape {
        public boolean isEmpty() {
            return inside.isEmpty();
        }
    }

    record TextMessage(String text) implements WireMessage {}

    @SuppressWarnings("ArrayRecordComponent") // The test covers byte[] components.
    record Chunk(byte[] bytes) implements WireMessage {}

    record RefMessage(ActorRef recipient) implements WireMessage {}

    record AllComponentsMessage(
            Colour colour, Duration time, Optional<Address> at, Map<String, Long> counts, Shape shape)
            implements WireMessage {}

    record UnregisteredMessage(String text) {}

    /** Echoes each message to its sender. For a {@link RefMessage}, also sends "hello" to the contained ref. */
    static final class EchoActor extends Actor {
        @Override
        public void receive(Object message) {
            if (message instanceof RefMessage refMessage) {
                refMessage.recipient().tell(new TextMessage("hello"), self());
            }
            sender().tell(message, self());
        }
    }

    private final ActorSystemFixture nodes = new ActorSystemFixture();
    private final ActorSystemSettings clientSettings =
            ActorSystemSettings.of("test").withMessageTypes(WireMessage.class);
    private final SystemNode server = startEchoNode(ActorSystemFixture.ANY_PORT);
    private final SystemNode client = nodes.startNode(clientSettings);

    @AfterEach
    void closeNodes() {
        nodes.close();
    }

    @Test
    void repliesToASystemThatDoesNotListen() throws Exception {
        assertThat(client.system().getAddress()).isEmpty();
        assertThat(askAndAwait(selectEcho(server), new TextMessage("héllo 你好"))).isEqualTo(new TextMessage("héllo 你好"));
    }

    @Test
    void serializesEveryComponentType() throws Exception {
        Shape shape = new Box(2, List.of(new Dot(), new Box(1, List.of())));
        for (Optional<Address> address : List.of(Optional.of(server.getAddress()), Optional.<Address>empty())) {
            AllComponentsMessage message =
                    new AllComponentsMessage(Colour.RED, Duration.ofMillis(1500), address, Map.of("a", 1L), shape);
            assertThat(askAndAwait(selectEcho(server), message)).isEqualTo(message);
        }
    }

    @Test
    void serializesBytesWithoutEncodingOverhead() throws Exception {
        byte[] bytes = new byte[Connection.MAX_FRAME_BYTES - 1024];
        new Random(1).nextBytes(bytes);
        assertThat(((Chunk) askAndAwait(selectEcho(server), new Chunk(bytes))).bytes())
                .isEqualTo(bytes);
    }

    @Test
    void resolvesAReturnedRefToTheSameInstance() throws Exception {
        MessageRecorder recipient = MessageRecorder.create(client.system());
        assertThat(((RefMessage) askAndAwait(selectEcho(server), new RefMessage(recipient.getRef()))).recipient())
                .isSameAs(recipient.getRef());
        assertThat(recipient.takeNext().message()).isEqualTo(new TextMessage("hello"));
    }

    @Test
    void connectsToAThirdSystemsRef() {
        SystemNode third = nodes.startNode(clientSettings.withBindAddress(ActorSystemFixture.ANY_PORT));
        MessageRecorder recipient = MessageRecorder.create(third.system());
        MessageRecorder intermediary = MessageRecorder.create(client.system());
        ActorPath path = new ActorPath(
                "test",
                Optional.of(third.getAddress()),
                recipient.getRef().path().names());
        client.system().actorSelection(path).tell(new TextMessage("who are you?"), intermediary.getRef());
        recipient.takeNext().sender().tell(new TextMessage("me"), recipient.getRef());

        selectEcho(server).tell(new RefMessage(intermediary.takeNext().sender()));

        assertThat(recipient.takeNext().sender().path()).isEqualTo(getEchoPath(server.getAddress()));
    }

    @Test
    void watchesAReturnedRefOfAStoppedActor() throws Exception {
        ActorRef stoppedActor = MessageRecorder.create(client.system()).getRef();
        MessageRecorder watcher = MessageRecorder.create(client.system(), context -> context.watch(stoppedActor));
        client.system().stop(stoppedActor);
        watcher.takeNext();

        ActorRef returned = ((RefMessage) askAndAwait(selectEcho(server), new RefMessage(stoppedActor))).recipient();

        client.system().stop(returned);
        assertThat(MessageRecorder.create(client.system(), context -> context.watch(returned))
                        .takeNext()
                        .message())
                .isEqualTo(new Terminated(stoppedActor));
    }

    @Test
    void closesOnlyTheConnectionThatSentInvalidBytes() throws Exception {
        ActorRef echo = resolveEchoRef(server);
        FrameListener listener = mock(FrameListener.class);
        Connection raw = client.host().network().connect(server.getAddress(), listener);

        raw.send(new byte[] {1, 2, 3});

        verify(listener, timeout(TIMEOUT.toMillis())).onClosed(any(), any());
        assertThat(askAndAwait(echo, new TextMessage("fine"))).isEqualTo(new TextMessage("fine"));
        assertThat(client.systemEvents()).isEmpty();
    }

    @Test
    void rejectsAnInvalidHostNameAtStartup() {
        assertThatThrownBy(() -> nodes.startNode(clientSettings
                        .withBindAddress(ActorSystemFixture.ANY_PORT)
                        .withAdvertisedAddress(new Address("my laptop", 0))))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("my laptop");
    }

    @Test
    void preservesMessageOrder() {
        MessageRecorder replies = MessageRecorder.create(client.system());
        List<Object> messages = IntStream.range(0, 2000)
                .<Object>mapToObj(i -> new TextMessage("" + i))
                .toList();
        messages.forEach(message -> selectEcho(server).tell(message, replies.getRef()));
        assertThat(replies.takeNext(messages.size())).isEqualTo(messages);
    }

    @Test
    void deliversAMessageAddressedToAHostAlias() throws Exception {
        SystemNode renamed = nodes.startNode(clientSettings
                .withBindAddress(ActorSystemFixture.ANY_PORT)
                .withAdvertisedAddress(new Address("localhost", 0)));
        renamed.system().actorOf(Props.of(EchoActor::new), "echo");
        MessageRecorder replies = MessageRecorder.create(client.system());
        Address ipAddress = new Address("127.0.0.1", renamed.getAddress().port());

        client.system().actorSelection(getEchoPath(ipAddress)).tell(new TextMessage("a"), replies.getRef());

        ActorRef echo = replies.takeNext().sender();
        assertThat(echo.path().address()).contains(new Address("localhost", ipAddress.port()));
        assertThat(askAndAwait(echo, new TextMessage("b"))).isEqualTo(new TextMessage("b"));
    }

    @Test
    void reachesARestartedPeerByPathButNotByOldRef() throws Exception {
        ActorRef old = resolveEchoRef(server);
        server.host().close();
        assertThat(client.awaitSystemEvent(SystemEvent.Disassociated.class).address())
                .isEqualTo(server.getAddress());
        SystemNode restartedNode = startEchoNode(server.getAddress());

        old.tell(new TextMessage("stale"));

        assertThat(restartedNode.awaitSystemEvent(SystemEvent.DeadLetter.class).message())
                .isEqualTo(new TextMessage("stale"));
        assertThat(resolveEchoRef(restartedNode)).isNotEqualTo(old);
    }

    @Test
    void publishesDisassociatedWhenAClientTerminates() {
        MessageRecorder master =
                MessageRecorder.create(server.system(), context -> context.subscribe(SystemEvent.Disassociated.class));
        MessageRecorder submitter = MessageRecorder.create(client.system());
        ActorPath path = new ActorPath(
                "test", Optional.of(server.getAddress()), master.getRef().path().names());
        client.system().actorSelection(path).tell(new TextMessage("register"), submitter.getRef());
        ActorRef registered = master.takeNext().sender();

        client.system().terminate().join();

        SystemEvent.Disassociated closed =
                (SystemEvent.Disassociated) master.takeNext().message();
        assertThat(registered.path().address()).contains(closed.address());
        registered.tell(new TextMessage("too late"));
        assertThat(server.awaitSystemEvent(SystemEvent.DeadLetter.class).message())
                .isEqualTo(new TextMessage("too late"));
    }

    @Test
    void reportsAWrongTokenAsTheDisassociationReason() {
        SystemNode unauthenticatedNode =
                nodes.startNode(RealHost.builder("unauthenticated").token("wrong token"), clientSettings);
        unauthenticatedNode
                .system()
                .actorSelection(getEchoPath(server.getAddress()))
                .tell(new TextMessage("let me in"));
        assertThat(unauthenticatedNode
                        .awaitSystemEvent(SystemEvent.Disassociated.class)
                        .reason())
                .startsWith(CloseReasons.WRONG_TOKEN);
    }

    @Test
    void deadLettersAnUnserializableMessageAndKeepsTheConnection() throws Exception {
        ActorRef echo = resolveEchoRef(server);
        echo.tell(new UnregisteredMessage("x"));
        assertThat(client.awaitSystemEvent(SystemEvent.DeadLetter.class).reason())
                .contains("not a registered message type");
        echo.tell(new Chunk(new byte[Connection.MAX_FRAME_BYTES]));
        assertThat(client.awaitSystemEvent(SystemEvent.DeadLetter.class).reason())
                .contains("too large");
        echo.tell(new RefMessage(TestProbe.of("probe")));
        assertThat(client.awaitSystemEvent(SystemEvent.DeadLetter.class).reason())
                .contains("not serializable");

        assertThat(askAndAwait(echo, new TextMessage("still here"))).isEqualTo(new TextMessage("still here"));
        assertThat(client.systemEvents()).isEmpty();
    }

    @Test
    void closesOnlyTheConnectionThatSentAnUnknownType() throws Exception {
        ActorRef echo = resolveEchoRef(server);
        SystemNode other = nodes.startNode(ActorSystemSettings.of("test").withMessageTypes(UnregisteredMessage.class));

        other.system().actorSelection(getEchoPath(server.getAddress())).tell(new UnregisteredMessage("x"));

        other.awaitSystemEvent(SystemEvent.Disassociated.class);
        assertThat(askAndAwait(echo, new TextMessage("fine"))).isEqualTo(new TextMessage("fine"));
        assertThat(client.systemEvents()).isEmpty();
    }

    @Test
    void deadLettersAMessageForAnotherSystemName() {
        client.system()
                .actorSelection("workbook://other@" + server.getAddress() + "/user/echo")
                .tell(new TextMessage("lost"));
        assertThat(server.awaitSystemEvent(SystemEvent.DeadLetter.class).message())
                .isEqualTo(new TextMessage("lost"));
    }

    private SystemNode startEchoNode(Address address) {
        SystemNode node = nodes.startNode(clientSettings.withBindAddress(address));
        node.system().actorOf(Props.of(EchoActor::new), "echo");
        return node;
    }

    private static ActorPath getEchoPath(Address address) {
        return ActorPath.ofRemote("test", address, "user", "echo");
    }

    private ActorSelection selectEcho(SystemNode node) {
        return client.system().actorSelection(getEchoPath(node.getAddress()));
    }

    private ActorRef resolveEchoRef(SystemNode node) {
        MessageRecorder replies = MessageRecorder.create(client.system());
        selectEcho(node).tell(new TextMessage("who is there?"), replies.getRef());
        return replies.takeNext().sender();
    }

    private Object askAndAwait(Recipient target, Object message) throws Exception {
        return client.system().ask(target, message, TIMEOUT).get();
    }
}
