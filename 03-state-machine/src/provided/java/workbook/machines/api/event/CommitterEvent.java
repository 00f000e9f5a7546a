package workbook.machines.api.event;

import java.util.List;
import workbook.calls.api.AttemptId;
import workbook.dispatch.Event;

/** An event for the committer, which commits or aborts a job's output. */
public sealed interface CommitterEvent extends Event<CommitterEvent.Type> {
    enum Type {
        JOB_COMMIT,
        JOB_ABORT
    }

    /** {@code outputs} are the successful attempts of the last stage, in task order. */
    record CommitJob(List<AttemptId> outputs) implements CommitterEvent {
        public CommitJob {
            outputs = List.copyOf(outputs);
        }

        @Override
        public Type type() {
            return Type.JOB_COMMIT;
        }
    }

    record AbortJob() implements CommitterEvent {
        @Override
        public Type type() {
            return Type.JOB_ABORT;
        }
    }
}
