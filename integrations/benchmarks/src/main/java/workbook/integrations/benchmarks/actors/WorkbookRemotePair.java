package workbook.integrations.benchmarks.actors;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Props;
import workbook.actors.api.Recipient;
import workbook.integrations.benchmarks.actors.RemoteBenchmarkMessage.Ack;
import workbook.integrations.benchmarks.actors.RemoteBenchmarkMessage.Heartbeat;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;

/** Two actor systems on the engine of module 04. Not thread-safe. */
final class WorkbookRemotePair implements RemotePair {
    private final RealHost senderHost = RealHost.builder("sender").start();
    private final RealHost receiverHost = RealHost.builder("receiver").start();
    private final ActorRef sender;

    WorkbookRemotePair() {
        ActorSystem senderSystem = startSystem(senderHost);
        ActorSystem receiverSystem = startSystem(receiverHost);
        receiverSystem.actorOf(Props.of(Receiver::new), "receiver");
        ActorPath receiver = ActorPath.ofRemote(
                receiverSystem.getName(), receiverSystem.getAddress().orElseThrow(), "user", "receiver");
        sender = senderSystem.actorOf(Props.of(() -> new Sender(senderSystem.actorSelection(receiver))), "sender");
    }

    private static ActorSystem startSystem(RealHost host) {
        ActorSystemSettings settings = ActorSystemSettings.of(host.name())
                .withBindAddress(new Address("127.0.0.1", 0))
                .withMessageTypes(RemoteBenchmarkMessage.class);
        return ActorEngine.forName(ActorEngine.WORKBOOK).start(host, settings);
    }

    @Override
    public void startSending(BurstSender burstSender) {
        sender.tell(burstSender);
    }

    @Override
    public void close() {
        senderHost.close();
        receiverHost.close();
    }

    private static final class Sender extends Actor {
        /** An actor selection until the first {@link Ack} provides the receiver's {@link ActorRef}. */
        private Recipient receiver;

        private @Nullable BurstSender burstSender;

        Sender(Recipient receiver) {
            this.receiver = receiver;
        }

        @Override
        public void receive(Object message) {
            if (message instanceof BurstSender next) {
                burstSender = next;
                burstSender.start(this::sendHeartbeat);
            } else {
                receiver = sender();
                requireNonNull(burstSender).onAck((Ack) message, this::sendHeartbeat);
            }
        }

        private void sendHeartbeat(Heartbeat heartbeat) {
            receiver.tell(heartbeat, self());
        }
    }

    private static final class Receiver extends Actor {
        private final BurstSender.SequenceCounter counter = new BurstSender.SequenceCounter();

        @Override
        public void receive(Object message) {
            counter.recordMessage((Heartbeat) message, ack -> sender().tell(ack, self()));
        }
    }
}
