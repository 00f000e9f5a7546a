package workbook.integrations.benchmarks.actors;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;
import org.jspecify.annotations.Nullable;
import workbook.integrations.benchmarks.actors.RemoteBenchmarkMessage.Ack;
import workbook.integrations.benchmarks.actors.RemoteBenchmarkMessage.Heartbeat;

/** Two Pekko actor systems connected by Artery. Not thread-safe. */
final class PekkoRemotePair implements RemotePair {
    private final ActorSystem senderSystem = ActorSystem.create("sender", PekkoSettings.REMOTE);
    private final ActorSystem receiverSystem = ActorSystem.create("receiver", PekkoSettings.REMOTE);
    private final ActorRef sender;

    PekkoRemotePair() {
        receiverSystem.actorOf(Props.create(Receiver.class, Receiver::new), "receiver");
        ActorRef receiver = senderSystem
                .actorSelection(
                        ((ExtendedActorSystem) receiverSystem).provider().getDefaultAddress() + "/user/receiver")
                .resolveOne(ActorWorkloads.ASK_TIMEOUT)
                .toCompletableFuture()
                .join();
        sender = senderSystem.actorOf(Props.create(Sender.class, () -> new Sender(receiver)), "sender");
    }

    @Override
    public void startSending(BurstSender burstSender) {
        sender.tell(burstSender, ActorRef.noSender());
    }

    @Override
    public void close() {
        List.of(senderSystem, receiverSystem).forEach(PekkoWorkloads::terminateSystem);
    }

    private static final class Sender extends UntypedAbstractActor {
        private final ActorRef receiver;
        private @Nullable BurstSender burstSender;

        Sender(ActorRef receiver) {
            this.receiver = receiver;
        }

        @Override
        public void onReceive(Object message) {
            if (message instanceof BurstSender next) {
                burstSender = next;
                burstSender.start(this::sendHeartbeat);
            } else {
                requireNonNull(burstSender).onAck((Ack) message, this::sendHeartbeat);
            }
        }

        private void sendHeartbeat(Heartbeat heartbeat) {
            receiver.tell(heartbeat, getSelf());
        }
    }

    private static final class Receiver extends UntypedAbstractActor {
        private final BurstSender.SequenceCounter counter = new BurstSender.SequenceCounter();

        @Override
        public void onReceive(Object message) {
            counter.recordMessage((Heartbeat) message, ack -> getSender().tell(ack, getSelf()));
        }
    }
}
