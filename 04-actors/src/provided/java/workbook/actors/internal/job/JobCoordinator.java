package workbook.actors.internal.job;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Stage;
import workbook.kit.RunFailedException;

/** Runs the stages of a job in order, assigning the next attempt to each idle {@link AttemptWorker}. */
final class JobCoordinator extends Actor {
    private static final int MAX_ATTEMPTS = 4;

    private final Iterator<Stage> stages;
    private final Props workerProps;
    private final int workerCount;
    private final CompletableFuture<Void> completion;
    private final Queue<AttemptId> pendingAttempts = new ArrayDeque<>();
    private final Queue<ActorRef> idleWorkers = new ArrayDeque<>();

    /** {@code completion} fails with a non-retryable cause, or with {@link RunFailedException} after the last retry. */
    JobCoordinator(
            List<Stage> stages,
            AttemptWorker.AttemptAction action,
            int workerCount,
            CompletableFuture<Void> completion) {
        this.stages = stages.iterator();
        this.workerProps = Props.of(() -> new AttemptWorker(action));
        this.workerCount = workerCount;
        this.completion = completion;
    }

    @Override
    public void preStart() {
        for (int i = 0; i < workerCount; i++) {
            idleWorkers.add(context().actorOf(workerProps, "worker-" + i));
        }
        assignAttempts();
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case AttemptWorker.AttemptSucceeded _ -> {
                idleWorkers.add(sender());
                assignAttempts();
            }
            case AttemptWorker.AttemptFailed failed -> retryOrFailJob(failed.attempt(), failed.cause());
            default -> unhandled(message);
        }
    }

    private void retryOrFailJob(AttemptId attempt, Throwable cause) {
        if (!(cause instanceof IOException)) {
            failJob(cause);
        } else if (attempt.number() + 1 == MAX_ATTEMPTS) {
            failJob(new RunFailedException(
                    attempt.task() + " failed " + MAX_ATTEMPTS + " times: " + cause.getMessage(), cause));
        } else {
            sender().tell(attempt.task().getAttemptId(attempt.number() + 1), self());
        }
    }

    private void failJob(Throwable cause) {
        completion.completeExceptionally(cause);
        context().stop(self());
    }

    private void assignAttempts() {
        while (pendingAttempts.isEmpty() && idleWorkers.size() == workerCount) {
            if (!stages.hasNext()) {
                completion.complete(null);
                return;
            }
            stages.next().getTaskIds().forEach(task -> pendingAttempts.add(task.getAttemptId(0)));
        }
        while (!pendingAttempts.isEmpty() && !idleWorkers.isEmpty()) {
            idleWorkers.remove().tell(pendingAttempts.remove(), self());
        }
    }
}
