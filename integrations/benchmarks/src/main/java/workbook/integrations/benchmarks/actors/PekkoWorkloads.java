package workbook.integrations.benchmarks.actors;

import com.typesafe.config.Config;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;
import org.apache.pekko.pattern.Patterns;
import workbook.integrations.benchmarks.actors.WorkloadMessages.Angle;
import workbook.integrations.benchmarks.actors.WorkloadMessages.Signal;
import workbook.integrations.benchmarks.actors.WorkloadMessages.Token;
import workbook.integrations.benchmarks.actors.WorkloadMessages.Total;
import workbook.integrations.benchmarks.harness.ResultLatch;

/**
 * Runs the workloads on Pekko's classic actors. The actors extend {@link UntypedAbstractActor} to avoid the matching
 * overhead of a {@code ReceiveBuilder}. Not thread-safe.
 */
final class PekkoWorkloads extends ActorWorkloads<ActorRef, Props> {
    private final ActorSystem system;
    private final ActorRef echo;

    PekkoWorkloads(Config config, ResultLatch resultLatch) {
        super(resultLatch);
        system = ActorSystem.create("bench", config);
        echo = system.actorOf(Props.create(Echo.class, Echo::new));
    }

    @Override
    void runPingPong(int rounds) {
        system.actorOf(Props.create(Ping.class, () -> new Ping(rounds)));
    }

    @Override
    void startParent(Consumer<ParentContext<ActorRef, Props>> onStart) {
        system.actorOf(Props.create(Parent.class, () -> new Parent() {
            @Override
            public void preStart() {
                onStart.accept(this);
            }
        }));
    }

    @Override
    void runForkJoin(int actorCount, int messagesPerActor) {
        system.actorOf(Props.create(Parent.class, () -> new Parent() {
            @Override
            public void preStart() {
                Props props = createWorkerProps(messagesPerActor, new CompletionCounter(actorCount));
                Angle angle = new Angle(37.2);
                ActorRef[] workers = new ActorRef[actorCount];
                for (int round = 0; round < messagesPerActor; round++) {
                    for (int i = 0; i < actorCount; i++) {
                        if (round == 0) {
                            workers[i] = getContext().actorOf(props);
                        }
                        workers[i].tell(angle, getSelf());
                    }
                }
            }
        }));
    }

    @Override
    Props createCounterProps() {
        return Props.create(Counter.class, Counter::new);
    }

    @Override
    Props createRingNodeProps(int hops) {
        return Props.create(RingNode.class, () -> new RingNode(hops));
    }

    @Override
    Props createWorkerProps(int messageCount, CompletionCounter completionCounter) {
        return Props.create(Worker.class, () -> new Worker(messageCount, completionCounter));
    }

    @Override
    CompletionStage<Object> askEcho(Object request) {
        return Patterns.ask(echo, request, ASK_TIMEOUT);
    }

    @Override
    Props createIdleProps(Runnable onStart) {
        return Props.create(Echo.class, () -> new Echo() {
            @Override
            public void preStart() {
                onStart.run();
            }
        });
    }

    @Override
    public void close() {
        terminateSystem(system);
    }

    static void terminateSystem(ActorSystem system) {
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
    }

    private class Parent extends UntypedAbstractActor implements ParentContext<ActorRef, Props> {
        private long count;

        @Override
        public ActorRef spawnChild(Props props) {
            return getContext().actorOf(props);
        }

        @Override
        public void sendMessage(ActorRef target, Object message) {
            target.tell(message, getSelf());
        }

        @Override
        public void onReceive(Object message) {
            count = ((Total) message).count();
            getContext().stop(getSelf());
        }

        @Override
        public void postStop() {
            resultLatch.complete(count);
        }
    }

    private final class Ping extends Parent {
        private final ActorRef pong = spawnChild(createCounterProps());
        private int remainingRounds;

        Ping(int rounds) {
            remainingRounds = rounds;
        }

        @Override
        public void preStart() {
            getSelf().tell(Signal.START_ROUND, getSelf());
        }

        @Override
        public void onReceive(Object message) {
            if (message == Signal.START_ROUND) {
                pong.tell(remainingRounds-- > 0 ? Signal.PING : Signal.REPORT, getSelf());
            } else if (message == Signal.PONG) {
                getSelf().tell(Signal.START_ROUND, getSelf());
            } else {
                super.onReceive(message);
            }
        }
    }

    private static final class Counter extends UntypedAbstractActor {
        private long count;

        @Override
        public void onReceive(Object message) {
            if (message == Signal.INCREMENT) {
                count++;
            } else if (message == Signal.PING) {
                count++;
                getSender().tell(Signal.PONG, getSelf());
            } else {
                getSender().tell(new Total(count), getSelf());
            }
        }
    }

    private static final class RingNode extends UntypedAbstractActor {
        private final int hops;
        private ActorRef next = getSelf();

        RingNode(int hops) {
            this.hops = hops;
        }

        @Override
        public void onReceive(Object message) {
            if (!(message instanceof Token token)) {
                next = (ActorRef) message;
            } else if (token.hops() < hops) {
                next.tell(new Token(token.hops() + 1), getSelf());
            } else {
                getContext().getParent().tell(new Total(token.hops()), getSelf());
            }
        }
    }

    private static final class Worker extends UntypedAbstractActor {
        private final CompletionCounter completionCounter;
        private int remainingMessages;
        private long completedUnits;

        Worker(int messages, CompletionCounter completionCounter) {
            this.remainingMessages = messages;
            this.completionCounter = completionCounter;
        }

        @Override
        public void onReceive(Object message) {
            completedUnits += ((Angle) message).computeWorkUnit();
            if (--remainingMessages == 0) {
                completionCounter
                        .recordCompletion(completedUnits)
                        .ifPresent(total -> getSender().tell(total, getSelf()));
                getContext().stop(getSelf());
            }
        }
    }

    private static class Echo extends UntypedAbstractActor {
        @Override
        public void onReceive(Object message) {
            getSender().tell(message, getSelf());
        }
    }
}
