package workbook.cluster.worker;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import workbook.actors.api.ActorContext;
import workbook.actors.api.ActorRef;
import workbook.cluster.api.protocol.AssignmentVersion;
import workbook.cluster.api.protocol.BoundedMap;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.api.protocol.WorkerMessage.ExecutorAssignment;
import workbook.cluster.api.protocol.WorkerStatus;
import workbook.cluster.worker.WorkerEvent.ExecutorStarted;
import workbook.cluster.worker.WorkerEvent.ExecutorStopped;

/**
 * Starts and stops a worker's executors to match the master's latest assignment. An executor's resources are released
 * only when it has terminated, and a new executor waits for them, so no assignment can overcommit the worker. Confined
 * to the worker actor.
 */
public final class ExecutorManager {
    private static final int MAX_TRACKED_STARTS = 4 * WorkerStatus.MAX_EXECUTORS;

    private final ActorContext worker;
    private final ExecutorFactory factory;
    private final Consumer<WorkerEvent> listener;
    private final Map<ActorRef, ExecutorSpec> running = new LinkedHashMap<>();

    /**
     * The ids that were started. An id is never started twice, because the driver would expect the new executor to have
     * the old one's data. Only the keys are used, because an {@code ActorRef} would retain the stopped executor.
     */
    private final BoundedMap<ExecutorId, Boolean> started = new BoundedMap<>(MAX_TRACKED_STARTS);

    private List<ExecutorSpec> assigned = List.of();
    private AssignmentVersion latestVersion = AssignmentVersion.NONE;
    private Resources free;
    private long nextSequence;

    public ExecutorManager(
            ActorContext worker, Resources total, ExecutorFactory factory, Consumer<WorkerEvent> listener) {
        this.worker = worker;
        this.free = total;
        this.factory = factory;
        this.listener = listener;
    }

    /** Returns the current status with a new sequence number. Call it once for each message that is sent. */
    public WorkerStatus createStatus() {
        List<RunningExecutor> executors = running.entrySet().stream()
                .map(entry -> new RunningExecutor(entry.getValue(), entry.getKey()))
                .toList();
        List<ExecutorId> ended = assigned.stream()
                .filter(executor -> started.get(executor.id()).isPresent() && !running.containsValue(executor))
                .map(ExecutorSpec::id)
                .toList();
        return new WorkerStatus(nextSequence++, free, executors, ended);
    }

    /** Applies {@code assignment} unless it is stale. Returns whether an executor was started. */
    public boolean applyAssignment(ExecutorAssignment assignment) {
        if (!assignment.version().isAfter(latestVersion)) {
            return false;
        }
        latestVersion = assignment.version();
        assigned = assignment.executors();
        List.copyOf(running.entrySet()).stream()
                .filter(entry -> !assigned.contains(entry.getValue()))
                .forEach(entry -> worker.stop(entry.getKey()));
        return startPendingExecutors();
    }

    /** Releases the resources of {@code child}, and starts the pending executors that now fit. */
    public void onExecutorStopped(ActorRef child) {
        ExecutorSpec executor = running.remove(child);
        if (executor != null) {
            free = free.plus(executor.resources());
            listener.accept(new ExecutorStopped(executor));
            startPendingExecutors();
        }
    }

    private boolean startPendingExecutors() {
        int before = running.size();
        for (ExecutorSpec executor : assigned) {
            boolean fits = free.canFit(executor.resources()) && running.size() < WorkerStatus.MAX_EXECUTORS;
            if (fits && started.get(executor.id()).isEmpty() && !running.containsValue(executor)) {
                ActorRef child = worker.actorOf(
                        factory.createExecutorProps(executor), executor.id().toString());
                worker.watch(child);
                running.put(child, executor);
                started.put(executor.id(), true);
                free = free.minus(executor.resources());
                listener.accept(new ExecutorStarted(executor));
            }
        }
        return running.size() > before;
    }
}
