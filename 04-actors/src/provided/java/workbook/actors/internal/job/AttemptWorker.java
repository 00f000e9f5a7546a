package workbook.actors.internal.job;

import java.io.IOException;
import workbook.actors.api.Actor;
import workbook.calls.api.AttemptId;

/** Runs one attempt at a time, on the I/O executor so that the actor does not block. */
final class AttemptWorker extends Actor {
    /** Runs an attempt and commits it if it succeeds. May block. */
    @FunctionalInterface
    interface AttemptAction {
        void runAttempt(AttemptId attempt) throws IOException, InterruptedException;
    }

    record AttemptSucceeded() {}

    record AttemptFailed(AttemptId attempt, Throwable cause) {}

    private final AttemptAction action;

    AttemptWorker(AttemptAction action) {
        this.action = action;
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case AttemptId attempt ->
                context().runBlocking(() -> runAttempt(attempt), cause -> new AttemptFailed(attempt, cause));
            case AttemptSucceeded _, AttemptFailed _ -> context().parent().tell(message, self());
            default -> unhandled(message);
        }
    }

    private AttemptSucceeded runAttempt(AttemptId attempt) throws IOException, InterruptedException {
        action.runAttempt(attempt);
        return new AttemptSucceeded();
    }
}
