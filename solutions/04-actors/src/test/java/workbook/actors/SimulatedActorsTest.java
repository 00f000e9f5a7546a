package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Directive;
import workbook.actors.api.Props;
import workbook.actors.api.SupervisorStrategy;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.Terminated;
import workbook.actors.internal.wiring.ActorComponentFactory;
import workbook.kit.net.Address;
import workbook.kit.sim.Fault;
import workbook.kit.sim.FaultProfile;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.SeedSearch;
import workbook.kit.sim.Simulation;
import workbook.kit.time.MonotonicTime;
import workbook.testkit.Seeds;
import workbook.testkit.sim.SimulationRunner;

/** Runs the engine in the simulator, where the seed determines the order of mailbox runs and all faults. */
class SimulatedActorsTest {
    private static final Address SERVER = new Address("server", 7077);
    private static final InvariantDescription LIFECYCLE_RULE = new InvariantDescription(
            "Each preStart has one postStop, and children stop before their parent.", "which actor stopped first?");
    private static final InvariantDescription CONNECTIVITY_RULE =
            new InvariantDescription("A client receives replies after the last fault.", "which connection is stale?");

    record Ping(int number) {}

    /** Takes a random action on each tick: creates, watches, unwatches or stops an actor, or throws. */
    private static final class RandomizedActor extends Actor {
        private final Simulation sim;
        private final Set<String> liveActors;
        private final String path = self().path().toStringWithoutAddress();
        private final List<ActorRef> children = new ArrayList<>();
        private final Set<ActorRef> watched = new LinkedHashSet<>();

        RandomizedActor(Simulation sim, Set<String> liveActors) {
            this.sim = sim;
            this.liveActors = liveActors;
        }

        @Override
        public void preStart() {
            checkInvariant(liveActors.add(path), path + " has two instances");
            timers().startTimerWithFixedDelay("act", this, Duration.ofMillis(10));
            if (self().path().names().size() < 4) {
                children.add(context().actorOf(Props.of(() -> new RandomizedActor(sim, liveActors)), "child"));
            }
        }

        @Override
        public void receive(Object message) throws IOException {
            checkInvariant(liveActors.contains(path), path + " handles a message after postStop");
            if (message instanceof Terminated terminated) {
                checkInvariant(watched.remove(terminated.actor()), path + " received Terminated without a watch");
                return;
            }
            checkInvariant(message.equals(this), path + " received a tick of an earlier instance");
            RandomGenerator random = sim.getRandom("action");
            ActorRef target = children.isEmpty() ? self() : children.get(random.nextInt(children.size()));
            switch (random.nextInt(8)) {
                case 0 -> throw new IOException("injected failure");
                case 1 -> context().stop(target);
                case 2, 3 -> {
                    watched.add(target);
                    context().watch(target);
                }
                case 4 -> {
                    watched.remove(target);
                    context().unwatch(target);
                }
                default -> {
                    if (self().path().names().size() < 4) {
                        children.add(context().actorOf(Props.of(() -> new RandomizedActor(sim, liveActors))));
                    }
                }
            }
        }

        @Override
        public void postStop() {
            checkInvariant(liveActors.remove(path), path + " stops twice");
            checkInvariant(
                    liveActors.stream().noneMatch(other -> other.startsWith(path + "/")),
                    path + " stops before one of its children");
        }

        @Override
        public SupervisorStrategy supervisorStrategy() {
            List<Directive> directives = List.of(Directive.values());
            return SupervisorStrategy.ofDecider(
                            cause -> directives.get(sim.getRandom("directive").nextInt(directives.size())))
                    .withLimit(2, Duration.ofMillis(100));
        }

        private void checkInvariant(boolean condition, String violationMessage) {
            if (!condition) {
                sim.reportViolation(LIFECYCLE_RULE, violationMessage);
            }
        }
    }

    /** Pings the server's path every second, and records the time of the last reply. */
    private static final class PingActor extends Actor {
        private final AtomicReference<MonotonicTime> lastReplyTime;
        private int sentCount;

        PingActor(AtomicReference<MonotonicTime> lastReplyTime) {
            this.lastReplyTime = lastReplyTime;
        }

        @Override
        public void preStart() {
            timers().startTimerWithFixedDelay("ping", "ping", Duration.ofSeconds(1));
        }

        @Override
        public void receive(Object message) {
            if (message instanceof Ping) {
                lastReplyTime.set(context().getClock().now());
            } else {
                context()
                        .actorSelection(ActorPath.ofRemote("sim", SERVER, "user", "echo"))
                        .tell(new Ping(sentCount++), self());
            }
        }
    }

    private static void runRandomTreeScenario(Simulation sim) {
        Set<String> liveActors = new TreeSet<>();
        List<ActorSystem> systems = new ArrayList<>();
        sim.addNode("node", host -> {
            ActorSystem system = ActorSystemFixture.ENGINE.start(host, ActorSystemSettings.of("sim"));
            system.addEventListener(systemEvent -> {
                if (systemEvent instanceof SystemEvent.ActorFailed failed && !(failed.cause() instanceof IOException)) {
                    sim.reportViolation(LIFECYCLE_RULE, failed.actor() + " threw " + failed.cause());
                }
            });
            system.actorOf(Props.of(() -> new RandomizedActor(sim, liveActors)), "root");
            systems.add(system);
        });
        sim.runFor(Duration.ofMillis(300));
        CompletableFuture<Void> terminated = systems.get(0).terminate();
        sim.assertWithin(
                Duration.ofSeconds(1),
                LIFECYCLE_RULE,
                () -> terminated.isDone() && liveActors.isEmpty(),
                () -> liveActors + " are still alive");
    }

    private static void runPingWithFaultsScenario(Simulation sim) {
        ActorSystemSettings settings = ActorSystemSettings.of("sim").withMessageTypes(Ping.class);
        sim.addNode(
                "server",
                host -> ActorSystemFixture.ENGINE
                        .start(host, settings.withBindAddress(SERVER))
                        .actorOf(Props.of(RemotingIntegrationTest.EchoActor::new), "echo"));
        AtomicReference<MonotonicTime> clientOnlyReplyTime = new AtomicReference<>(MonotonicTime.START);
        AtomicReference<MonotonicTime> listenerReplyTime = new AtomicReference<>(MonotonicTime.START);
        sim.addNode(
                "quiet",
                host -> ActorSystemFixture.ENGINE
                        .start(host, settings)
                        .actorOf(Props.of(() -> new PingActor(clientOnlyReplyTime))));
        sim.addNode(
                "listening",
                host -> ActorSystemFixture.ENGINE
                        .start(host, settings.withBindAddress(new Address("listening", 1)))
                        .actorOf(Props.of(() -> new PingActor(listenerReplyTime))));
        sim.injectShrinkableFaults(FaultProfile.ofWindow(Duration.ofSeconds(20))
                .withMaxFaults(8)
                .withFaults(Fault.ALL_KINDS, List.of("server", "quiet", "listening")));
        sim.runUntilFaultsEnd();
        MonotonicTime faultsEndTime = sim.now();
        sim.assertWithin(
                Duration.ofSeconds(30),
                CONNECTIVITY_RULE,
                () -> clientOnlyReplyTime.get().isAfter(faultsEndTime)
                        && listenerReplyTime.get().isAfter(faultsEndTime),
                () -> "a client receives no reply");
    }

    @Test
    void preservesLifecycleOrderInARandomTree() {
        SimulationRunner.runSeeds(200, SimulatedActorsTest::runRandomTreeScenario);
    }

    @Test
    void reconnectsAfterAnyFault() {
        SimulationRunner.runSeeds(100, SimulatedActorsTest::runPingWithFaultsScenario);
    }

    @Test
    void producesTheSameTraceForTheSameSeed() {
        Seeds.streamSeeds(5).forEach(seed -> {
            assertThat(SeedSearch.findDivergence(SimulatedActorsTest::runRandomTreeScenario, seed))
                    .isEmpty();
            assertThat(SeedSearch.findDivergence(SimulatedActorsTest::runPingWithFaultsScenario, seed))
                    .isEmpty();
        });
    }

    @Test
    void tracesActorLifecycleAndMessages() {
        Simulation sim = Simulation.createTraced(1);
        List<ActorSystem> systems = new ArrayList<>();
        sim.addNode("node", host -> systems.add(ActorSystemFixture.ENGINE.start(host, ActorSystemSettings.of("sim"))));
        sim.runFor(Duration.ofSeconds(1));
        ActorRef counter = systems.get(0).actorOf(ActorComponentFactory.createPartialCounterProps(), "counter");
        counter.tell("hello");
        sim.runFor(Duration.ofSeconds(1));
        systems.get(0).stop(counter);
        counter.tell(new Ping(1));
        sim.runFor(Duration.ofSeconds(1));

        assertThat(sim.getTraceLog().orElseThrow().getEvents())
                .filteredOn(event -> (event.subject() + event.text()).contains("counter"))
                .extracting(event -> event.kind() + " " + event.text())
                .containsExactly(
                        "SEND sends String to /user/counter",
                        "TRANSITION is started",
                        "DELIVER handles String",
                        "NOTE does not handle String",
                        "SEND sends Ping to /user/counter",
                        "TRANSITION is stopped",
                        "DROP drops Ping as a dead letter");
    }
}
