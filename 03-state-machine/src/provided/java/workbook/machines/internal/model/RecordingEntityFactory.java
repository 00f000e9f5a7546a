package workbook.machines.internal.model;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;
import workbook.dispatch.EventRouter;
import workbook.machines.JobEntityFactory;
import workbook.machines.StatefulEventHandler;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptState;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskState;

/** Records the machines that {@code delegate} creates, so that a model can read them without a router. */
final class RecordingEntityFactory implements JobEntityFactory {
    private final JobEntityFactory delegate;
    private final SortedMap<String, StatefulEventHandler<?, ?>> machinesById = new TreeMap<>();

    RecordingEntityFactory(JobEntityFactory delegate) {
        this.delegate = delegate;
    }

    /** Returns the current state of each machine, in the order of their ids. */
    List<?> getStates() {
        return machinesById.values().stream()
                .map(StatefulEventHandler::getState)
                .toList();
    }

    @Override
    public StatefulEventHandler<JobState, JobEvent> createJob(
            JobId id, List<Stage> stages, Consumer<TaskId> taskCreator) {
        return recordMachine(id, delegate.createJob(id, stages, taskCreator));
    }

    @Override
    public StatefulEventHandler<TaskState, TaskEvent> createTask(TaskId id, Consumer<AttemptId> attemptCreator) {
        return recordMachine(id, delegate.createTask(id, attemptCreator));
    }

    @Override
    public StatefulEventHandler<AttemptState, AttemptEvent> createAttempt(AttemptId id) {
        return recordMachine(id, delegate.createAttempt(id));
    }

    @Override
    public <K, E> EventRouter<K, E> createRouter(Function<E, K> idExtractor) {
        return delegate.createRouter(idExtractor);
    }

    private <S, E> StatefulEventHandler<S, E> recordMachine(Object id, StatefulEventHandler<S, E> machine) {
        machinesById.put(id.toString(), machine);
        return machine;
    }
}
