package workbook.integrations.benchmarks.actors;

import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Props;
import workbook.integrations.benchmarks.actors.WorkloadMessages.Angle;
import workbook.integrations.benchmarks.actors.WorkloadMessages.Signal;
import workbook.integrations.benchmarks.actors.WorkloadMessages.Token;
import workbook.integrations.benchmarks.actors.WorkloadMessages.Total;
import workbook.integrations.benchmarks.harness.ResultLatch;
import workbook.kit.host.RealHost;

/** Runs the workloads on the engine of module 04, with default settings. Not thread-safe. */
final class WorkbookWorkloads extends ActorWorkloads<ActorRef, Props> {
    private final RealHost host = RealHost.builder("bench").start();
    private final ActorSystem system =
            ActorEngine.forName(ActorEngine.WORKBOOK).start(host, ActorSystemSettings.of("bench"));
    private final ActorRef echo = system.actorOf(Props.of(Echo::new));

    WorkbookWorkloads(ResultLatch resultLatch) {
        super(resultLatch);
    }

    @Override
    void runPingPong(int rounds) {
        system.actorOf(Props.of(() -> new Ping(rounds)));
    }

    @Override
    void startParent(Consumer<ParentContext<ActorRef, Props>> onStart) {
        system.actorOf(Props.of(() -> new Parent() {
            @Override
            public void preStart() {
                onStart.accept(this);
            }
        }));
    }

    @Override
    void runForkJoin(int actorCount, int messagesPerActor) {
        system.actorOf(Props.of(() -> new Parent() {
            @Override
            public void preStart() {
                Props props = createWorkerProps(messagesPerActor, new CompletionCounter(actorCount));
                Angle angle = new Angle(37.2);
                ActorRef[] workers = new ActorRef[actorCount];
                for (int round = 0; round < messagesPerActor; round++) {
                    for (int i = 0; i < actorCount; i++) {
                        if (round == 0) {
                            workers[i] = context().actorOf(props);
                        }
                        workers[i].tell(angle, self());
                    }
                }
            }
        }));
    }

    @Override
    Props createCounterProps() {
        return Props.of(Counter::new);
    }

    @Override
    Props createRingNodeProps(int hops) {
        return Props.of(() -> new RingNode(hops));
    }

    @Override
    Props createWorkerProps(int messageCount, CompletionCounter completionCounter) {
        return Props.of(() -> new Worker(messageCount, completionCounter));
    }

    @Override
    CompletionStage<Object> askEcho(Object request) {
        return system.ask(echo, request, ASK_TIMEOUT);
    }

    @Override
    Props createIdleProps(Runnable onStart) {
        return Props.of(() -> new Echo() {
            @Override
            public void preStart() {
                onStart.run();
            }
        });
    }

    @Override
    public void close() {
        host.close();
    }

    private class Parent extends Actor implements ParentContext<ActorRef, Props> {
        private long count;

        @Override
        public ActorRef spawnChild(Props props) {
            return context().actorOf(props);
        }

        @Override
        public void sendMessage(ActorRef target, Object message) {
            target.tell(message, self());
        }

        @Override
        public void receive(Object message) {
            count = ((Total) message).count();
            context().stop(self());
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
            self().tell(Signal.START_ROUND, self());
        }

        @Override
        public void receive(Object message) {
            if (message == Signal.START_ROUND) {
                pong.tell(remainingRounds-- > 0 ? Signal.PING : Signal.REPORT, self());
            } else if (message == Signal.PONG) {
                self().tell(Signal.START_ROUND, self());
            } else {
                super.receive(message);
            }
        }
    }

    private static final class Counter extends Actor {
        private long count;

        @Override
        public void receive(Object message) {
            if (message == Signal.INCREMENT) {
                count++;
            } else if (message == Signal.PING) {
                count++;
                sender().tell(Signal.PONG, self());
            } else {
                sender().tell(new Total(count), self());
            }
        }
    }

    private static final class RingNode extends Actor {
        private final int hops;
        private ActorRef next = self();

        RingNode(int hops) {
            this.hops = hops;
        }

        @Override
        public void receive(Object message) {
            if (!(message instanceof Token token)) {
                next = (ActorRef) message;
            } else if (token.hops() < hops) {
                next.tell(new Token(token.hops() + 1), self());
            } else {
                context().parent().tell(new Total(token.hops()), self());
            }
        }
    }

    private static final class Worker extends Actor {
        private final CompletionCounter completionCounter;
        private int remainingMessages;
        private long completedUnits;

        Worker(int messages, CompletionCounter completionCounter) {
            this.remainingMessages = messages;
            this.completionCounter = completionCounter;
        }

        @Override
        public void receive(Object message) {
            completedUnits += ((Angle) message).computeWorkUnit();
            if (--remainingMessages == 0) {
                completionCounter.recordCompletion(completedUnits).ifPresent(total -> sender().tell(total, self()));
                context().stop(self());
            }
        }
    }

    private static class Echo extends Actor {
        @Override
        public void receive(Object message) {
            sender().tell(message, self());
        }
    }
}
