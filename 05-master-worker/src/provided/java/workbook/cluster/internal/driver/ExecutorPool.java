package workbook.cluster.internal.driver;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import workbook.calls.api.AttemptId;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.internal.code.ApplicationSigner;
import workbook.cluster.internal.executor.TaskMessage.ExecutorStatus;
import workbook.cluster.internal.lineage.BlockTracker;

/** An application's executors, and the attempts whose files each one stores. Confined to the driver actor. */
final class ExecutorPool {
    private final BlockTracker blocks;
    private final Optional<ApplicationSigner> signer;
    private final int minExecutors;
    private final Consumer<DriverEvent> listener;
    private final Map<ExecutorId, ExecutorHandle> executors = new TreeMap<>();
    private final Map<AttemptId, ExecutorHandle> outputOwners = new HashMap<>();
    private final Set<ExecutorId> rejectedExecutors = new HashSet<>();
    private int registrationCount;

    /** If {@code signer} is present, only an executor that proves that it has the code token is registered. */
    ExecutorPool(
            BlockTracker blocks, Optional<ApplicationSigner> signer, int minExecutors, Consumer<DriverEvent> listener) {
        this.blocks = blocks;
        this.signer = signer;
        this.minExecutors = minExecutors;
        this.listener = listener;
    }

    /** Polls {@code executor}, but gives it no task until it replies: the driver may be unable to reach it. */
    void addExecutor(RunningExecutor executor) {
        ExecutorHandle handle = new ExecutorHandle(executor);
        executors.put(executor.getId(), handle);
        handle.poll();
    }

    /** Removes {@code executor} and its blocks, and returns its handle unless it was already removed. */
    Optional<ExecutorHandle> removeExecutor(ExecutorId executor) {
        Optional<ExecutorHandle> removed = Optional.ofNullable(executors.remove(executor));
        removed.ifPresent(handle -> {
            if (!rejectedExecutors.remove(executor)) {
                listener.accept(new DriverEvent.ExecutorRemoved(handle.getSpec(), handle.isRegistered()));
            }
            removeOutputsOf(handle);
        });
        return removed;
    }

    /** Applies {@code status}, and returns whether it has just registered its executor. */
    boolean handleStatus(ExecutorStatus status) {
        ExecutorHandle handle = executors.get(status.executor());
        if (handle == null) {
            return false;
        }
        if (!isAuthorized(status)) {
            if (!handle.isRegistered()) {
                handle.recordReply();
                if (rejectedExecutors.add(status.executor())) {
                    listener.accept(new DriverEvent.ExecutorRejected(handle.getSpec()));
                }
            }
            return false;
        }
        boolean isNew = !handle.isRegistered();
        if (isNew) {
            registrationCount++;
            listener.accept(new DriverEvent.ExecutorRegistered(handle.getSpec()));
        }
        handle.reconcileStatus(status);
        return isNew;
    }

    Collection<ExecutorHandle> getHandles() {
        return executors.values();
    }

    Optional<ExecutorHandle> findHandle(ExecutorId executor) {
        return Optional.ofNullable(executors.get(executor));
    }

    boolean hasExecutors() {
        return executors.values().stream().anyMatch(ExecutorHandle::isRegistered);
    }

    boolean hasReachedMinExecutors() {
        return registrationCount >= minExecutors;
    }

    /** Returns whether executors have replied, and none has ever proved that it has the code token. */
    boolean hasOnlyRejectedExecutors() {
        return registrationCount == 0 && !rejectedExecutors.isEmpty();
    }

    void registerOutput(AttemptId attempt, ExecutorHandle owner) {
        outputOwners.put(attempt, owner);
    }

    Optional<ExecutorHandle> findOutputOwner(AttemptId attempt) {
        return Optional.ofNullable(outputOwners.get(attempt));
    }

    /** Marks every block that {@code owner} stores as lost. */
    void removeOutputsOf(ExecutorHandle owner) {
        outputOwners.values().removeIf(owner::equals);
        blocks.removeBlocksIf(producer -> !outputOwners.containsKey(producer));
    }

    private boolean isAuthorized(ExecutorStatus status) {
        return signer.isEmpty()
                || status.codeProof()
                        .filter(proof ->
                                signer.get().isValidProof(status.executor().toString(), proof))
                        .isPresent();
    }
}
