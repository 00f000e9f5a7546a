package workbook.machines.internal.wiring;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;
import workbook.dispatch.EventHandler;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.EventRouter;
import workbook.dispatch.EventSink;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.kit.time.Clock;
import workbook.machines.AppMaster;
import workbook.machines.Job;
import workbook.machines.JobEntityFactory;
import workbook.machines.PooledCommitter;
import workbook.machines.Speculator;
import workbook.machines.StatefulEventHandler;
import workbook.machines.Task;
import workbook.machines.TaskAttempt;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.AttemptState;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.api.event.TaskState;
import workbook.machines.container.ContainerEventType;
import workbook.machines.container.ContainerHost;
import workbook.machines.container.ContainerState;
import workbook.machines.container.ContainerTable;
import workbook.machines.internal.ContainerAllocator;
import workbook.machines.launch.LaunchController;
import workbook.machines.launch.TableDrivenLaunchController;
import workbook.machines.spi.AppContext;
import workbook.machines.spi.AppMasterListener;
import workbook.machines.spi.JobCommitter;
import workbook.machines.spi.JobEventReporter;
import workbook.machines.spi.JobOutput;
import workbook.machines.table.StateMachine;
import workbook.machines.table.StateMachineFactory;
import workbook.machines.table.StateMachineProvider;
import workbook.machines.table.TableAnalyzer;
import workbook.machines.table.TableChecker;
import workbook.machines.table.TableStateMachine;
import workbook.machines.table.TransitionListener;
import workbook.machines.table.TransitionTable;
import workbook.machines.table.TransitionTableBuilder;

/** Creates instances of the exercise classes. All other provided code depends only on their interfaces. */
public final class MachineComponentFactory {
    private static final LazyTransitionTable<TaskAttempt, AttemptState, AttemptEventType, AttemptEvent> ATTEMPT_TABLE =
            new LazyTransitionTable<>(() -> buildTable(AttemptState.NEW, TaskAttempt::addTransitions));
    private static final LazyTransitionTable<Task, TaskState, TaskEventType, TaskEvent> TASK_TABLE =
            new LazyTransitionTable<>(() -> buildTable(TaskState.NEW, Task::addTransitions));
    private static final LazyTransitionTable<Job, JobState, JobEventType, JobEvent> JOB_TABLE =
            new LazyTransitionTable<>(() -> buildTable(JobState.NEW, Job::addTransitions));

    private MachineComponentFactory() {}

    /** Exercise 3.1. */
    public static LaunchController createLaunchController() {
        return new TableDrivenLaunchController();
    }

    /** Exercise 3.2. */
    public static <O, S extends Enum<S>, T extends Enum<T>, E> TransitionTableBuilder<O, S, T, E> createTableBuilder() {
        return new StateMachineFactory<>();
    }

    /** Exercise 3.3. */
    public static <O, S extends Enum<S>, T extends Enum<T>, E> StateMachine<S, T, E> createMachine(
            TransitionTable<O, S, T, E> table, O operand, TransitionListener<S, T> listener) {
        return new TableStateMachine<>(table, operand, listener);
    }

    /** Exercise 3.4. */
    public static TransitionTable<?, AttemptState, AttemptEventType, AttemptEvent> getAttemptTable() {
        return ATTEMPT_TABLE.get();
    }

    /** Exercise 3.5. */
    public static TransitionTable<?, TaskState, TaskEventType, TaskEvent> getTaskTable() {
        return TASK_TABLE.get();
    }

    /** Exercise 3.6. */
    public static TransitionTable<?, JobState, JobEventType, JobEvent> getJobTable() {
        return JOB_TABLE.get();
    }

    /** Discards the cached tables, so that the next test runs each {@code addTransitions} method again. */
    public static void invalidateTables() {
        ATTEMPT_TABLE.invalidate();
        TASK_TABLE.invalidate();
        JOB_TABLE.invalidate();
    }

    /** Exercises 3.4 to 3.6. Returns a factory of state machines that post their events to {@code sink}. */
    public static JobEntityFactory createEntityFactory(EventSink sink, AppMasterListener transitionListener) {
        return new JobEntityFactory() {
            @Override
            public StatefulEventHandler<JobState, JobEvent> createJob(
                    JobId id, List<Stage> stages, Consumer<TaskId> taskCreator) {
                return new Job(
                        id, stages, sink, taskCreator, createMachineProvider(JOB_TABLE.get(), id, transitionListener));
            }

            @Override
            public StatefulEventHandler<TaskState, TaskEvent> createTask(
                    TaskId id, Consumer<AttemptId> attemptCreator) {
                return new Task(
                        id, sink, attemptCreator, createMachineProvider(TASK_TABLE.get(), id, transitionListener));
            }

            @Override
            public StatefulEventHandler<AttemptState, AttemptEvent> createAttempt(AttemptId id) {
                return new TaskAttempt(id, sink, createMachineProvider(ATTEMPT_TABLE.get(), id, transitionListener));
            }

            @Override
            public <K, E> EventRouter<K, E> createRouter(Function<E, K> idExtractor) {
                return DispatchComponentFactory.createRouter(idExtractor);
            }
        };
    }

    /**
     * Exercise 3.7. Registers an app master's handlers in {@code registry} and posts the events that start {@code job}.
     * Starts no thread: the caller delivers the events of {@code sink}. Each job needs its own {@code registry}.
     */
    public static void startAppMaster(
            JobId job, List<Stage> stages, EventHandlerRegistry registry, EventSink sink, AppContext appContext) {
        JobEntityFactory factory = createEntityFactory(sink, appContext.transitionListener());
        ContainerAllocator allocator = new ContainerAllocator(appContext.launcher(), new JobEventReporter(job, sink));
        startAppMaster(job, stages, registry, sink, appContext, factory, allocator);
    }

    /** Exercise 3.7, for a caller that inspects {@code allocator} and the machines that {@code factory} creates. */
    public static void startAppMaster(
            JobId job,
            List<Stage> stages,
            EventHandlerRegistry registry,
            EventSink sink,
            AppContext appContext,
            JobEntityFactory factory,
            ContainerAllocator allocator) {
        AppMaster master = new AppMaster(sink, factory, appContext);
        master.registerHandlers(registry, allocator);
        master.submitJob(job, stages);
    }

    /** Exercise 3.7. The threads of {@code executor} call {@code reporter}, so its sink must be thread-safe. */
    public static JobCommitter createCommitter(JobOutput output, Executor executor, JobEventReporter reporter) {
        return new PooledCommitter(output, executor, reporter);
    }

    /** Exercise 3.8. */
    public static TableAnalyzer createTableAnalyzer() {
        return new TableChecker();
    }

    /** Exercise 3.9. */
    public static EventHandler<SpeculatorEvent> createSpeculator(Clock clock, EventSink sink) {
        return new Speculator(clock, sink);
    }

    /** Exercise 3.10. */
    public static TransitionTable<ContainerHost, ContainerState, ContainerEventType, ContainerEventType>
            buildContainerTable() {
        return buildTable(ContainerState.NEW, ContainerTable::addTransitions);
    }

    private static <O, S extends Enum<S>, T extends Enum<T>, E> TransitionTable<O, S, T, E> buildTable(
            S initial, Consumer<TransitionTableBuilder<O, S, T, E>> transitions) {
        TransitionTableBuilder<O, S, T, E> builder = createTableBuilder();
        transitions.accept(builder);
        return builder.build(initial);
    }

    private static <O, S extends Enum<S>, T extends Enum<T>, E> StateMachineProvider<O, S, T, E> createMachineProvider(
            TransitionTable<O, S, T, E> table, Object id, AppMasterListener transitionListener) {
        return operand ->
                createMachine(table, operand, (from, on, to) -> transitionListener.onTransition(id, from, on, to));
    }
}
