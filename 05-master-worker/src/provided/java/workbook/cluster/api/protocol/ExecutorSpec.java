package workbook.cluster.api.protocol;

import workbook.actors.api.ActorRef;

/** The {@code resources} on {@code worker} that the master has allocated to {@code app}. */
public record ExecutorSpec(ExecutorId id, AppId app, ActorRef driver, WorkerId worker, Resources resources) {
    public ExecutorSpec {
        MessageValidation.checkArgument(resources.cores() >= 1, "resources.cores must be at least 1");
    }
}
