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
import workbook.kit.time.Cancellable;

/**
 * Exercise 5.4, a debugging exercise: the master from a typical tutorial. It passes a short test. In a longer run it
 * removes a healthy worker and then restarts repeatedly, with more load after each restart. Four bugs cause this. Find
 * each from its failing test, and fix it in a few lines.
 *
 * <p>It should keep a worker until its last heartbeat is more than {@link #TIMEOUT} old, check every
 * {@link #CHECK_INTERVAL}, and reply as {@link TutorialMessage} specifies. Its state is confined to the actor.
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

    // @drop checks-field 3
    private Cancellable timeoutCheckTask = () -> {};
    // @end

    public TutorialMaster(SystemScheduler scheduler, LongSupplier currentTimeMillis) {
        this.scheduler = scheduler;
        this.currentTimeMillis = currentTimeMillis;
    }

    @Override
    public void preStart() {
        ActorRef self = self();
        // @swap schedule 3
        // @with scheduler.scheduleWithFixedDelay(CHECK_INTERVAL, () -> self.tell(new TutorialMessage.CheckTimeouts()));
        timeoutCheckTask =
                scheduler.scheduleWithFixedDelay(CHECK_INTERVAL, () -> self.tell(new TutorialMessage.CheckTimeouts()));
        // @end
    }

    // @drop cancel 3
    @Override
    public void postStop() {
        timeoutCheckTask.cancel();
    }
    // @end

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
        // @drop first-heartbeat 1
        info.lastHeartbeat = currentTimeMillis.getAsLong();
        // @end
        // @drop old-record 4
        workers.remove(idToWorker.get(info.id));
        // @end
        idToWorker.put(info.id, info);
        workers.add(info);
        sender().tell(new TutorialMessage.RegisteredWorker(), self());
    }

    private void handleHeartbeat(String id) {
        WorkerInfo info = idToWorker.get(id);
        // @drop unknown-worker 2
        if (info == null) {
            sender().tell(new TutorialMessage.ReconnectWorker(), self());
            return;
        }
        // @end
        info.lastHeartbeat = currentTimeMillis.getAsLong();
    }

    private void timeOutDeadWorkers() {
        long minHeartbeatMillis = currentTimeMillis.getAsLong() - TIMEOUT.toMillis();
        for (WorkerInfo info : new ArrayList<>(workers)) {
            if (info.lastHeartbeat < minHeartbeatMillis) {
                workers.remove(info);
                idToWorker.remove(info.id);
            }
        }
    }
}
