package workbook.cluster.demo.web;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Props;
import workbook.actors.api.Recipient;
import workbook.actors.api.SystemEvent;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.internal.web.ClusterTraceRecorder;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.tutorial.SystemScheduler;
import workbook.cluster.tutorial.TutorialMessage;
import workbook.kit.host.Host;
import workbook.kit.net.Address;
import workbook.kit.sim.Simulation;
import workbook.kit.time.Cancellable;
import workbook.kit.time.Scheduler;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;

/** Simulates the master of exercise 5.4, with minimal workers that implement its protocol. Not thread-safe. */
final class TutorialCluster {
    private static final Address MASTER_ADDRESS = new Address(ClusterProtocol.MASTER, 7077);
    private static final Duration HEARTBEAT_INTERVAL = ofSeconds(3);

    /** Chosen so that the master's timeout check runs between this worker's registration and its first heartbeat. */
    private static final Duration LAST_WORKER_DELAY = ofSeconds(8);

    /** The wall-clock time at the start of the simulation. Any value much greater than zero works. */
    private static final long EPOCH_MILLIS = 1_700_000_000_000L;

    private record Tick() {}

    private final Simulation sim;
    private final ActorEngine engine;
    private final ClusterTraceRecorder recorder;

    TutorialCluster(Simulation sim, ActorEngine engine, ClusterTraceRecorder recorder) {
        this.sim = sim;
        this.engine = engine;
        this.recorder = recorder;
    }

    void start(int workerCount) {
        sim.addNode(ClusterProtocol.MASTER, this::startMaster);
        for (int number = 1; number <= workerCount; number++) {
            addWorker(number, number == workerCount ? LAST_WORKER_DELAY : Duration.ZERO);
        }
    }

    void addWorker(int number, Duration initialDelay) {
        sim.addNode("worker-" + number, host -> {
            recorder.recordWorkerStarted(host.name(), ClusterController.WORKER_RESOURCES.cores());
            startActorSystem(host)
                    .actorOf(Props.of(() -> new TutorialWorker(host.name(), initialDelay)), ClusterProtocol.WORKER);
        });
    }

    private void startMaster(Host host) {
        recorder.recordMasterStarted(ClusterComponentFactory.TUTORIAL_TIMEOUT);
        ActorSystem system = startActorSystem(host);
        system.addEventListener(event -> {
            if (event instanceof SystemEvent.ActorFailed failed) {
                String text = "throws " + failed.cause().getClass().getSimpleName() + ", and is restarted";
                recorder.recordEvent(Trace.Kind.FAULT, ClusterProtocol.MASTER, text, "crash");
            }
        });
        Props master = ClusterComponentFactory.createTutorialMasterProps(
                new CountingScheduler(host.scheduler()),
                () -> EPOCH_MILLIS + sim.now().nanos() / 1_000_000);
        ActorRef ref = system.actorOf(master, ClusterProtocol.MASTER);
        system.actorOf(Props.of(() -> new WorkerCountPoller(ref)), "worker-count-poller");
    }

    private ActorSystem startActorSystem(Host host) {
        ActorSystemSettings settings =
                ActorSystemSettings.of(ClusterProtocol.SYSTEM_NAME).withMessageTypes(TutorialMessage.class);
        return engine.start(host, settings.withBindAddress(new Address(host.name(), MASTER_ADDRESS.port())));
    }

    /** Records the number of periodic tasks, which exposes the master's timer leak. */
    private final class CountingScheduler implements SystemScheduler {
        private final Scheduler scheduler;
        private final Set<Object> activeTasks = new HashSet<>();

        CountingScheduler(Scheduler scheduler) {
            this.scheduler = scheduler;
        }

        @Override
        public Cancellable scheduleWithFixedDelay(Duration interval, Runnable task) {
            Object key = new Object();
            activeTasks.add(key);
            recordTimerCount();
            scheduleNext(key, interval, task);
            return () -> {
                activeTasks.remove(key);
                recordTimerCount();
            };
        }

        private void scheduleNext(Object key, Duration interval, Runnable task) {
            scheduler.schedule(interval, () -> {
                if (activeTasks.contains(key)) {
                    task.run();
                    scheduleNext(key, interval, task);
                }
            });
        }

        private void recordTimerCount() {
            String count = String.valueOf(activeTasks.size());
            recorder.recordEvent(
                    Trace.Kind.GAUGE,
                    ClusterProtocol.MASTER,
                    "timer count: " + count,
                    "timers",
                    TraceKeys.VALUE,
                    count);
        }
    }

    /** Polls the worker count, because the tutorial master does not report removals. */
    private final class WorkerCountPoller extends Actor {
        private final ActorRef master;
        private int lastCount = -1;

        WorkerCountPoller(ActorRef master) {
            this.master = master;
        }

        @Override
        public void preStart() {
            timers().startTimerWithFixedDelay(Tick.class, new Tick(), ofMillis(250));
        }

        @Override
        public void receive(Object message) {
            if (message instanceof Tick) {
                master.tell(new TutorialMessage.CountWorkers(), self());
            } else if (message instanceof TutorialMessage.WorkerSummary summary && summary.workerCount() != lastCount) {
                lastCount = summary.workerCount();
                String count = String.valueOf(lastCount);
                String text = "worker count: " + count;
                recorder.recordEvent(Trace.Kind.NOTE, ClusterProtocol.MASTER, text, "census", TraceKeys.VALUE, count);
            }
        }
    }

    private static final class TutorialWorker extends Actor {
        private final Recipient master = context().actorSelection(ClusterProtocol.getMasterPath(MASTER_ADDRESS));
        private final String id;
        private final Duration initialDelay;
        private boolean registered;

        TutorialWorker(String id, Duration initialDelay) {
            this.id = id;
            this.initialDelay = initialDelay;
        }

        @Override
        public void preStart() {
            timers().startSingleTimer(Tick.class, new Tick(), initialDelay);
        }

        @Override
        public void receive(Object message) {
            if (message instanceof Tick) {
                TutorialMessage registration = new TutorialMessage.RegisterWorker(
                        id, ClusterController.WORKER_RESOURCES.cores(), ClusterController.WORKER_RESOURCES.memoryMiB());
                master.tell(registered ? new TutorialMessage.Heartbeat(id) : registration, self());
                timers().startSingleTimer(Tick.class, new Tick(), HEARTBEAT_INTERVAL);
            } else {
                registered = message instanceof TutorialMessage.RegisteredWorker;
            }
        }
    }
}
