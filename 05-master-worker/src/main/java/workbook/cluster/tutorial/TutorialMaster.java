package workbook.cluster.tutorial;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;

/**
 * Exercise 5.4, a hunt. This is the master that most tutorials build, and in a short trial it works. Left running, it
 * drops a healthy worker, then restarts over and over, busier each time. Four small bugs add up to that. Find each from
 * its failing test, and mend it in a few lines.
 *
 * <p>It should keep a worker until it has been silent for longer than {@link #TIMEOUT}, check once every {@link
 * #CHECK_INTERVAL}, and answer as {@link TutorialMessage} says. Only its own turns touch it.
 */
public final class TutorialMaster extends Actor {
    public static final Duration CHECK_INTERVAL = Duration.ofSeconds(5);
    public static final Duration TIMEOUT = Duration.ofSeconds(15);

    private static final class WorkerInfo {
        final String id;
        final int cores;
        final int memoryMiB;
        long lastHeartbeat;

        WorkerInfo(TutorialMessage.RegisterWorker registration) {
            id = registration.id();
            cores = registration.cores();
            memoryMiB = registration.memoryMiB();
        }
    }

    private final SystemScheduler scheduler;
    private final LongSupplier currentTimeMillis;
    private final Map<String, WorkerInfo> idToWorker = new LinkedHashMap<>();
    private final Set<WorkerInfo> workers = new LinkedHashSet<>();

    public TutorialMaster(SystemScheduler scheduler, LongSupplier currentTimeMillis) {
        this.scheduler = scheduler;
        this.currentTimeMillis = currentTimeMillis;
    }

    @Override
    public void preStart() {
        ActorRef self = self();
        scheduler.scheduleWithFixedDelay(CHECK_INTERVAL, () -> self.tell(new TutorialMessage.CheckTimeouts()));
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case TutorialMessage.RegisterWorker registration -> registerWorker(new WorkerInfo(registration));
            case TutorialMessage.Heartbeat heartbeat -> handleHeartbeat(heartbeat.id());
            case TutorialMessage.CheckTimeouts _ -> timeOutDeadWorkers();
            case TutorialMessage.CountWorkers _ -> {
                int cores = workers.stream().mapToInt(info -> info.cores).sum();
                int memoryMiB =
                        workers.stream().mapToInt(info -> info.memoryMiB).sum();
                sender().tell(new TutorialMessage.WorkerSummary(workers.size(), cores, memoryMiB), self());
            }
            default -> unhandled(message);
        }
    }

    private void registerWorker(WorkerInfo info) {
        idToWorker.put(info.id, info);
        workers.add(info);
        sender().tell(new TutorialMessage.RegisteredWorker(), self());
    }

    private void handleHeartbeat(String id) {
        WorkerInfo info = idToWorker.get(id);
        info.lastHeartbeat = currentTimeMillis.getAsLong();
    }

    private void timeOutDeadWorkers() {
        long oldestAllowed = currentTimeMillis.getAsLong() - TIMEOUT.toMillis();
        for (WorkerInfo info : new ArrayList<>(workers)) {
            if (info.lastHeartbeat < oldestAllowed) {
                workers.remove(info);
                idToWorker.remove(info.id);
            }
        }
    }
}
