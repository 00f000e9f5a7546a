package workbook.machines;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;
import workbook.dispatch.EventRouter;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptState;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskState;

/** Creates the components of an app master, so that it does not depend on the classes of other exercises. */
public interface JobEntityFactory {
    /** Returns a job in state NEW. The job calls {@code taskCreator} for each task before posting events to it. */
    StatefulEventHandler<JobState, JobEvent> createJob(JobId id, List<Stage> stages, Consumer<TaskId> taskCreator);

    /**
     * Returns a task in state NEW. The task calls {@code attemptCreator} for each attempt before posting events to it.
     */
    StatefulEventHandler<TaskState, TaskEvent> createTask(TaskId id, Consumer<AttemptId> attemptCreator);

    /** Returns an attempt in state NEW. */
    StatefulEventHandler<AttemptState, AttemptEvent> createAttempt(AttemptId id);

    /** Returns an empty router from exercise 2.3. */
    <K, E> EventRouter<K, E> createRouter(Function<E, K> idExtractor);
}
