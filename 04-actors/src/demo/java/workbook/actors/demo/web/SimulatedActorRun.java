package workbook.actors.demo.web;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Props;
import workbook.actors.api.SupervisorStrategy;
import workbook.actors.internal.wiring.ActorComponentFactory;
import workbook.actors.internal.wiring.WorkbookEngine;
import workbook.kit.InvalidInputException;
import workbook.kit.host.DelegatingHost;
import workbook.kit.host.Host;
import workbook.kit.trace.TraceEvent;
import workbook.kit.visualization.Control;
import workbook.kit.visualization.SimulatedRun;

/** An actor system that delays each mailbox run, so that queued messages are visible. Not thread-safe. */
final class SimulatedActorRun extends SimulatedRun {
    static final String CRASH = "crash";

    private static final String NODE = "actors";
    private static final String SUPERVISOR_PATH = "/user/supervisor";
    private static final int MIN_DISPATCH_DELAY_MILLIS = 200;
    private static final int MAX_DISPATCH_DELAY_MILLIS = 700;

    private final ActorSystem system;
    private final Set<String> paths =
            new HashSet<>(List.of(SUPERVISOR_PATH, SUPERVISOR_PATH + "/reader", SUPERVISOR_PATH + "/counter"));

    SimulatedActorRun(
            List<String> words,
            int helperCount,
            SupervisorStrategy strategy,
            long seed,
            Consumer<TraceEvent> traceListener) {
        super(seed, traceListener);
        List<Host> hosts = new ArrayList<>();
        sim.addNode(NODE, hosts::add);
        Host host = hosts.getFirst();
        RandomGenerator random = host.random("turns");
        Executor delayingExecutor = task -> host.scheduler()
                .schedule(
                        Duration.ofMillis(random.nextInt(MIN_DISPATCH_DELAY_MILLIS, MAX_DISPATCH_DELAY_MILLIS)), task);
        system = new WorkbookEngine()
                .start(
                        new DelegatingHost(host, delayingExecutor, host.io(), host.network()),
                        ActorSystemSettings.of(NODE));

        Props counter = FaultInjectingActor.of(
                ActorComponentFactory.createWordCounterProps(
                        FaultInjectingActor.of(ActorComponentFactory.createPartialCounterProps(), strategy),
                        helperCount),
                strategy);
        Props reader = FaultInjectingActor.of(Props.of(() -> new WordProducer(words)), strategy);
        system.actorOf(
                FaultInjectingActor.of(Props.of(() -> new SupervisorActor(counter, reader)), strategy), "supervisor");
        IntStream.range(0, helperCount).forEach(helper -> paths.add(SUPERVISOR_PATH + "/counter/helper-" + helper));
    }

    @Override
    public List<Control> getControls() {
        return List.of(
                new Control(CRASH, "Crash", Control.Target.MEMBER, path -> tell(path, new FaultInjectingActor.Crash())),
                Control.of(
                        "flood",
                        "Send a burst of words",
                        () -> tell(SUPERVISOR_PATH + "/reader", new WordProducer.SendBurst())));
    }

    private void tell(String path, Object message) {
        if (!paths.contains(path)) {
            throw new InvalidInputException("There is no actor at '" + path + "'.");
        }
        system.actorSelection(path).tell(message);
    }

    /** Creates and supervises the counter and the reader. It handles no messages. */
    private static final class SupervisorActor extends Actor {
        private final Props counter;
        private final Props reader;

        SupervisorActor(Props counter, Props reader) {
            this.counter = counter;
            this.reader = reader;
        }

        @Override
        public void preStart() {
            context().actorOf(counter, "counter");
            context().actorOf(reader, "reader");
        }

        @Override
        public void receive(Object message) {
            unhandled(message);
        }
    }
}
