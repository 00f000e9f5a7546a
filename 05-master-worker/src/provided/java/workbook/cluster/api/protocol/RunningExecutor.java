package workbook.cluster.api.protocol;

import workbook.actors.api.ActorRef;

/** A started executor. {@code ref} is the actor that receives its tasks. */
public record RunningExecutor(ExecutorSpec spec, ActorRef ref) {
    public ExecutorId getId() {
        return spec.id();
    }
}
