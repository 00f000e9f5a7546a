package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Props;
import workbook.actors.internal.remote.CborCodec;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.remote.EnvelopeCodec;
import workbook.actors.spi.remote.RefCodec;
import workbook.actors.spi.remote.RemoteEnvelope;
import workbook.kit.host.DelegatingHost;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;
import workbook.kit.net.Network;

/** Remoting caches the route of the last frame. A frame with any different field must not use that entry. */
class RouteCacheTest {
    record TestMessage(boolean expectsReply) {}

    private static final String CALLER = "workbook://caller@c:0/";
    private static final String ORIGIN = CALLER + "#7.0";

    private final RealHost host = RealHost.builder("subject").start();
    private final EnvelopeCodec envelopeCodec =
            new BinaryEnvelopeCodec(new CborCodec(List.of(TestMessage.class)).createSerializer(mock(RefCodec.class)));
    private final Queue<Runnable> pendingTasks = new ArrayDeque<>();
    private final List<String> deliveries = new ArrayList<>();
    private final Connection older = mock(Connection.class);
    private final Connection newer = mock(Connection.class);
    private FrameListener listener;
    private String encodedRefX;
    private String encodedRefY;

    private final class ReceiverActor extends Actor {
        @Override
        public void receive(Object message) {
            deliveries.add(sender().path().name() + " to " + self().path().name());
            if (((TestMessage) message).expectsReply()) {
                sender().tell(message);
            }
        }
    }

    @BeforeEach
    void startSystem() {
        Network network = mock(Network.class);
        when(network.listen(any(), any())).then(call -> {
            listener = call.getArgument(1);
            return call.getArgument(0);
        });
        ActorSystem system = ActorSystemFixture.ENGINE.start(
                new DelegatingHost(host, pendingTasks::add, pendingTasks::add, network),
                ActorSystemSettings.of("s").withBindAddress(new Address("h", 1)).withMessageTypes(TestMessage.class));
        encodedRefX = encodeLocalRef(system.actorOf(Props.of(ReceiverActor::new), "x"));
        encodedRefY = encodeLocalRef(system.actorOf(Props.of(ReceiverActor::new), "y"));
    }

    @AfterEach
    void closeHost() {
        host.close();
    }

    @Test
    void doesNotReuseTheRouteForAnotherSenderOrRecipient() {
        deliverFrame(older, 1, encodedRefX, false);
        deliverFrame(older, 1, encodedRefX, false);
        deliverFrame(older, 2, encodedRefX, false);
        deliverFrame(older, 2, encodedRefY, false);

        assertThat(deliveries).containsExactly("a1 to x", "a1 to x", "a2 to x", "a2 to y");
    }

    @Test
    void rejectsAnotherOriginOnTheSameConnection() {
        deliverFrame(older, 1, encodedRefX, false);
        byte[] frame = envelopeCodec.encode(
                new RemoteEnvelope(CALLER + "#8.0", encodedRefX, encodeRemoteRef(1), new TestMessage(false)));

        assertThatIllegalArgumentException().isThrownBy(() -> listener.onFrame(older, frame));
    }

    @Test
    void repliesOnTheNewestConnection() {
        deliverFrame(older, 1, encodedRefX, false);
        deliverFrame(newer, 1, encodedRefX, true);

        verify(newer).send(any());
        verify(older, never()).send(any());
    }

    @Test
    void fallsBackToTheOlderConnectionWhenTheNewerCloses() {
        deliverFrame(older, 1, encodedRefX, false);
        deliverFrame(newer, 1, encodedRefX, false);
        deliverFrame(older, 1, encodedRefX, false);
        listener.onClosed(newer, "gone");
        deliverFrame(older, 1, encodedRefX, true);

        verify(older).send(any());
    }

    private void deliverFrame(Connection connection, int sender, String recipient, boolean expectsReply) {
        listener.onFrame(
                connection,
                envelopeCodec.encode(
                        new RemoteEnvelope(ORIGIN, recipient, encodeRemoteRef(sender), new TestMessage(expectsReply))));
        while (!pendingTasks.isEmpty()) {
            pendingTasks.remove().run();
        }
    }

    private static String encodeRemoteRef(int uid) {
        return CALLER + "user/a" + uid + "#7." + uid;
    }

    private static String encodeLocalRef(ActorRef actor) {
        InternalActorRef ref = (InternalActorRef) actor;
        return "workbook://s@h:1" + ref.path().toStringWithoutAddress() + "#" + ref.getIncarnation() + "."
                + ref.getUid();
    }
}
