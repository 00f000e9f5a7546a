package workbook.machines.api.event;

import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.TaskId;
import workbook.dispatch.Event;

/** An event for one job. */
public sealed interface JobEvent extends Event<JobEventType> {
    JobId job();

    /** An event with no data other than its type. */
    record SimpleEvent(JobId job, JobEventType type) implements JobEvent {}

    /** An event that one of the job's tasks posts. */
    sealed interface JobTaskEvent extends JobEvent {
        TaskId task();

        @Override
        default JobId job() {
            return task().getJobId();
        }
    }

    /** A task has succeeded, failed or been killed. */
    sealed interface TaskCompleted extends JobTaskEvent {
        @Override
        default JobEventType type() {
            return JobEventType.JOB_TASK_COMPLETED;
        }
    }

    record TaskSucceeded(AttemptId successfulAttempt) implements TaskCompleted {
        @Override
        public TaskId task() {
            return successfulAttempt.task();
        }
    }

    record TaskFailed(TaskId task, String reason) implements TaskCompleted {}

    record TaskKilled(TaskId task) implements TaskCompleted {}

    record TaskRescheduled(TaskId task) implements JobTaskEvent {
        @Override
        public JobEventType type() {
            return JobEventType.JOB_MAP_TASK_RESCHEDULED;
        }
    }

    record CommitFailed(JobId job, String reason) implements JobEvent {
        @Override
        public JobEventType type() {
            return JobEventType.JOB_COMMIT_FAILED;
        }
    }

    record DiagnosticUpdate(JobId job, String message) implements JobEvent {
        @Override
        public JobEventType type() {
            return JobEventType.JOB_DIAGNOSTIC_UPDATE;
        }
    }

    record CounterUpdate(JobId job, JobCounter counter, long amount) implements JobEvent {
        @Override
        public JobEventType type() {
            return JobEventType.JOB_COUNTER_UPDATE;
        }
    }
}
