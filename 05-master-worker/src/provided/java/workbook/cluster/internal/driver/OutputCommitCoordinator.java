package workbook.cluster.internal.driver;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorRefFactory;
import workbook.calls.api.AttemptId;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.internal.transfer.Block;
import workbook.cluster.internal.transfer.BlockFetcher;
import workbook.cluster.internal.transfer.FailureMessages;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.cluster.tasks.AttemptScheduler;
import workbook.machines.spi.JobEventReporter;

/**
 * Fetches the last stage's output to the driver. An attempt that has written its part file requests commit
 * authorization from its task. The file is fetched after authorization, and the attempt succeeds when the fetch
 * completes. Confined to the driver actor.
 */
final class OutputCommitCoordinator {
    private record PartFile(AttemptId attempt, ExecutorHandle owner, long length) {}

    private final ActorRefFactory actors;
    private final TempFileGroup files;
    private final TransferSettings transferSettings;
    private final AttemptScheduler scheduler;
    private final JobEventReporter reporter;
    private final Map<AttemptId, PartFile> pendingCommits = new HashMap<>();
    private final Map<ActorRef, PartFile> fetches = new LinkedHashMap<>();

    OutputCommitCoordinator(
            ActorRefFactory actors,
            TempFileGroup files,
            TransferSettings transferSettings,
            AttemptScheduler scheduler,
            JobEventReporter reporter) {
        this.actors = actors;
        this.files = files;
        this.transferSettings = transferSettings;
        this.scheduler = scheduler;
        this.reporter = reporter;
    }

    void requestCommit(AttemptId attempt, ExecutorHandle owner, long length) {
        pendingCommits.put(attempt, new PartFile(attempt, owner, length));
        reporter.reportCommitPending(attempt);
    }

    void authorizeCommit(AttemptId attempt) {
        PartFile part = pendingCommits.remove(attempt);
        if (part != null) {
            Block block = new Block(attempt.toString(), 0, part.length());
            TransferSettings fetchSettings = transferSettings.withConcurrentFetches(
                    part.owner().getSpec().resources().cores());
            fetches.put(
                    actors.actorOf(BlockFetcher.createProps(part.owner().getRef(), block, files, fetchSettings)), part);
        }
    }

    void handleFetchResult(ActorRef fetch, BlockFetcher.FetchResult result) {
        PartFile part = fetches.remove(fetch);
        if (part == null) {
            return;
        }
        ExecutorId executor = part.owner().getSpec().id();
        AttemptId attempt = part.attempt();
        switch (result) {
            case BlockFetcher.FetchSucceeded _ -> scheduler.onAttemptSucceeded(executor, attempt);
            case BlockFetcher.SourceFailed(String reason) ->
                scheduler.onAttemptFailed(executor, attempt, "cannot fetch the part file: " + reason);
            case BlockFetcher.WriteFailed(Throwable cause) ->
                scheduler.onAttemptFailed(
                        executor,
                        attempt,
                        "the driver cannot write the part file: " + FailureMessages.formatFailure(cause));
        }
    }

    void cancelAttempt(AttemptId attempt) {
        pendingCommits.remove(attempt);
        cancelFetchesIf(part -> part.attempt().equals(attempt));
    }

    void cancelFetchesFrom(ExecutorHandle owner) {
        cancelFetchesIf(part -> part.owner().equals(owner));
    }

    private void cancelFetchesIf(Predicate<PartFile> filter) {
        for (Map.Entry<ActorRef, PartFile> fetch : List.copyOf(fetches.entrySet())) {
            if (filter.test(fetch.getValue())) {
                actors.stop(fetch.getKey());
                fetches.remove(fetch.getKey());
            }
        }
    }
}
