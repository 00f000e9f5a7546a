package workbook.cluster.internal.executor;

import java.util.List;
import java.util.Optional;
import workbook.actors.api.ActorRef;
import workbook.calls.api.AttemptId;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.internal.code.ApplicationSigner;
import workbook.cluster.internal.compute.TaskCode;
import workbook.cluster.internal.transfer.Block;

/**
 * The protocol between a driver and its executors. Messages can be lost, duplicated or delayed. The driver therefore
 * polls and resends what a status does not reflect, and an executor runs each attempt at most once.
 */
public sealed interface TaskMessage {
    /** The {@code blocks} that {@code owner} serves. */
    record BlockLocation(ActorRef owner, List<Block> blocks) {
        public BlockLocation {
            blocks = List.copyOf(blocks);
        }
    }

    /** Launches {@code attempt}. The message contains no code: an application's code is among the {@code inputs}. */
    record LaunchTask(AttemptId attempt, TaskCode code, List<BlockLocation> inputs) implements TaskMessage {
        public LaunchTask {
            inputs = List.copyOf(inputs);
        }
    }

    /** Stops {@code attempt} if it is running, and stops reporting it. Completed output is kept. */
    record ReleaseTask(AttemptId attempt) implements TaskMessage {}

    /** Requests an {@link ExecutorStatus}, and a resend of each {@link TaskEnded} that has not been released. */
    record RequestStatus() implements TaskMessage {}

    /**
     * The reply to {@link RequestStatus}, which also shows that {@code executor} is alive.
     *
     * @param attempts the attempts that were launched and not released
     * @param fetching the subset of {@code attempts} that is still fetching input
     * @param codeProof see {@link ApplicationSigner#createProof}; empty if the worker runs no submitted code
     */
    record ExecutorStatus(
            ExecutorId executor, List<AttemptId> attempts, List<AttemptId> fetching, Optional<String> codeProof)
            implements TaskMessage {
        public ExecutorStatus {
            attempts = List.copyOf(attempts);
            fetching = List.copyOf(fetching);
        }
    }

    record TaskEnded(ExecutorId executor, AttemptId attempt, TaskEndReason endReason) implements TaskMessage {}
}
