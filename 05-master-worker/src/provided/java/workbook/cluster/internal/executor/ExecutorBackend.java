package workbook.cluster.internal.executor;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.calls.api.AttemptId;
import workbook.calls.internal.task.TaskBody;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.internal.compute.RddTaskRunner;
import workbook.cluster.internal.executor.TaskMessage.ExecutorStatus;
import workbook.cluster.internal.executor.TaskMessage.LaunchTask;
import workbook.cluster.internal.executor.TaskMessage.ReleaseTask;
import workbook.cluster.internal.executor.TaskMessage.RequestStatus;
import workbook.cluster.internal.executor.TaskMessage.TaskEnded;
import workbook.cluster.internal.transfer.BlockServer;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchRequest;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.kit.host.Host;

/**
 * Runs one driver's attempts, at most one per core, and serves their output. Deletes its files when it stops. It only
 * reacts to messages: the driver has all timers and makes all scheduling decisions. Confined to the actor.
 */
public final class ExecutorBackend extends Actor {
    private record ReadFailed(Throwable cause) {}

    private final ExecutorSpec spec;
    private final Host host;
    private final TaskBody taskBody;
    private final Optional<RddTaskRunner> rddRunner;
    private final TransferSettings transferSettings;
    private final ErrorLog errorLog;
    private final ActorRef blockServer;

    /** Every attempt that was launched or released, so that a late duplicate {@link LaunchTask} is ignored. */
    private final Set<AttemptId> knownAttempts = new HashSet<>();

    private final SequencedMap<AttemptId, LaunchTask> pending = new LinkedHashMap<>();
    private final Map<AttemptId, ActorRef> running = new LinkedHashMap<>();
    private final Set<AttemptId> fetching = new LinkedHashSet<>();
    private final Map<AttemptId, TaskEnded> ended = new LinkedHashMap<>();
    private final Map<AttemptId, TempFileGroup> outputs = new LinkedHashMap<>();

    private ExecutorBackend(
            ExecutorSpec spec,
            Host host,
            TaskBody taskBody,
            Optional<RddTaskRunner> rddRunner,
            TransferSettings transferSettings,
            ErrorLog errorLog) {
        this.spec = spec;
        this.host = host;
        this.taskBody = taskBody;
        this.rddRunner = rddRunner;
        this.transferSettings =
                transferSettings.withConcurrentFetches(spec.resources().cores());
        this.errorLog = errorLog;
        ActorRef self = self();
        this.blockServer = context()
                .actorOf(
                        BlockServer.createProps(
                                (file, offset) -> host.storage().open(getOutputPrefix() + file, offset),
                                // Use the mailbox, so that a read that fails after postStop is not logged.
                                failure -> self.tell(new ReadFailed(failure))),
                        "blocks");
    }

    /** If {@code rddRunner} is empty, the executor loads no submitted class and deserializes no application data. */
    public static Props createProps(
            ExecutorSpec spec,
            Host host,
            TaskBody taskBody,
            Optional<RddTaskRunner> rddRunner,
            TransferSettings transferSettings,
            ErrorLog errorLog) {
        return Props.of(() -> new ExecutorBackend(spec, host, taskBody, rddRunner, transferSettings, errorLog));
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case ChunkFetchRequest _ -> blockServer.tell(message, sender());
            case LaunchTask launch -> {
                if (knownAttempts.add(launch.attempt())) {
                    pending.put(launch.attempt(), launch);
                    fetching.add(launch.attempt());
                }
            }
            case ReleaseTask release -> releaseAttempt(release.attempt());
            case RequestStatus _ -> sendStatus();
            case AttemptRunner.InputsFetched fetched -> fetching.remove(fetched.attempt());
            case AttemptRunner.AttemptFinished finished -> finishAttempt(finished.attempt(), finished.endReason());
            case ReadFailed failure -> errorLog.logError(spec.id() + " cannot read a task's output", failure.cause());
            default -> unhandled(message);
        }
        startPendingAttempts();
    }

    @Override
    public void postStop() {
        outputs.values().forEach(TempFileGroup::discardFiles);
    }

    /** The driver also counts cores, but a {@link LaunchTask} can arrive before the release that frees its core. */
    private void startPendingAttempts() {
        while (!pending.isEmpty() && running.size() < spec.resources().cores()) {
            LaunchTask launch = pending.pollFirstEntry().getValue();
            AttemptId attempt = launch.attempt();
            TempFileGroup inputs = new TempFileGroup(host.storage(), host.io(), spec.id() + "-in-" + attempt + "-");
            TempFileGroup output = new TempFileGroup(host.storage(), host.io(), getOutputPrefix());
            outputs.put(attempt, output);
            Props runner = Props.of(
                    () -> new AttemptRunner(launch, inputs, output, taskBody, rddRunner, transferSettings, errorLog));
            running.put(attempt, context().actorOf(runner, attempt.toString()));
        }
    }

    private void finishAttempt(AttemptId attempt, TaskEndReason endReason) {
        if (running.remove(attempt) == null) {
            return;
        }
        fetching.remove(attempt);
        if (!(endReason instanceof TaskEndReason.Succeeded)) {
            discardOutput(attempt);
        }
        TaskEnded endMessage = new TaskEnded(spec.id(), attempt, endReason);
        ended.put(attempt, endMessage);
        spec.driver().tell(endMessage, self());
    }

    private void releaseAttempt(AttemptId attempt) {
        knownAttempts.add(attempt);
        pending.remove(attempt);
        fetching.remove(attempt);
        ended.remove(attempt);
        ActorRef runner = running.remove(attempt);
        if (runner != null) {
            context().stop(runner);
            discardOutput(attempt);
        }
    }

    private void sendStatus() {
        List<AttemptId> attempts = new ArrayList<>(pending.keySet());
        attempts.addAll(running.keySet());
        attempts.addAll(ended.keySet());
        Optional<String> codeProof =
                rddRunner.map(runner -> runner.getSigner().createProof(spec.id().toString()));
        spec.driver().tell(new ExecutorStatus(spec.id(), attempts, List.copyOf(fetching), codeProof), self());
        ended.values().forEach(endMessage -> spec.driver().tell(endMessage, self()));
    }

    private void discardOutput(AttemptId attempt) {
        TempFileGroup output = outputs.remove(attempt);
        if (output != null) {
            output.discardFiles();
        }
    }

    private String getOutputPrefix() {
        return spec.id() + "-out-";
    }
}
