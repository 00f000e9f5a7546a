package workbook.machines.internal.model;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.StageOperation;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.EventRouter;
import workbook.dispatch.EventSink;
import workbook.dispatch.ManualEventQueue;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.kit.explore.ExplorationResult;
import workbook.kit.explore.Model;
import workbook.kit.explore.ModelAction;
import workbook.kit.explore.StateHasher;
import workbook.kit.explore.StateSpaceExplorer;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.internal.ContainerAllocator;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppContext;
import workbook.machines.spi.AppMasterListener;
import workbook.machines.spi.JobEventReporter;
import workbook.machines.table.StateMachine;

/**
 * A model of an app master for the model checker. Internal events are delivered in FIFO order. External events can
 * occur between any two of them, which covers every point at which another thread could post an event.
 */
public final class AppMasterModel implements Model {
    private static final JobId JOB_ID = new JobId(1);

    private final ManualEventQueue queue = new ManualEventQueue();
    private final EventHandlerRegistry registry;
    private final RecordingEntityFactory machines;
    private final ContainerAllocator allocator;
    private final ModelCluster cluster;
    private final Set<InjectedFault> remainingFaults = EnumSet.noneOf(InjectedFault.class);
    private final Set<JobState> allowedFinalStates = EnumSet.of(JobState.SUCCEEDED);
    private final List<JobState> finalStates = new ArrayList<>();
    private String lastDiagnostic = "The job has no transition for the last event.";

    private AppMasterModel(
            List<Stage> stages,
            Set<InjectedFault> faults,
            UnaryOperator<EventSink> sinkDecorator,
            EventHandlerRegistry registry) {
        this.registry = registry;
        this.cluster = new ModelCluster(JOB_ID, stages, registry::handle);
        this.remainingFaults.addAll(faults);
        EventSink sink = sinkDecorator.apply(this::postEvent);
        this.machines =
                new RecordingEntityFactory(MachineComponentFactory.createEntityFactory(sink, AppMasterListener.NO_OP));
        this.allocator = new ContainerAllocator(cluster, new JobEventReporter(JOB_ID, sink));
        AppContext appContext = new AppContext(
                cluster,
                cluster,
                AppContext.NO_SPECULATION,
                AppMasterListener.NO_OP,
                report -> finalStates.add(report.state()));
        MachineComponentFactory.startAppMaster(JOB_ID, stages, registry, sink, appContext, machines, allocator);
    }

    /**
     * Explores every event order of a job with {@code tasksPerStage}, injecting each of {@code faults} at most once.
     */
    public static ExplorationResult exploreStates(
            List<Integer> tasksPerStage, Set<InjectedFault> faults, int maxStates) {
        return exploreStates(tasksPerStage, faults, maxStates, sink -> sink, DispatchComponentFactory::createRegistry);
    }

    /** Tests pass a {@code sinkDecorator} that alters events, to show that each violation is detected. */
    static ExplorationResult exploreStates(
            List<Integer> tasksPerStage,
            Set<InjectedFault> faults,
            int maxStates,
            UnaryOperator<EventSink> sinkDecorator,
            Supplier<EventHandlerRegistry> registryFactory) {
        List<Stage> stages = IntStream.range(0, tasksPerStage.size())
                .mapToObj(index -> new Stage(JOB_ID.getStageId(index), StageOperation.MAP, tasksPerStage.get(index)))
                .toList();
        return StateSpaceExplorer.explore(
                () -> new AppMasterModel(stages, faults, sinkDecorator, registryFactory.get()), maxStates);
    }

    /** Drops counter and speculator events, which affect no invariant and would only enlarge the state space. */
    private void postEvent(Event<?> event) {
        if (event instanceof JobEvent.DiagnosticUpdate diagnostic) {
            lastDiagnostic = diagnostic.message();
        }
        if (event.type() == JobEventType.INTERNAL_ERROR) {
            throw new IllegalStateException("Rule 2: every possible event needs a transition. " + lastDiagnostic);
        }
        if (!(event instanceof JobEvent.CounterUpdate || event instanceof SpeculatorEvent)) {
            queue.post(event);
        }
    }

    @Override
    public List<ModelAction> getEnabledActions() {
        List<ModelAction> actions = cluster.getPendingActions();
        if (!queue.isEmpty()) {
            actions.add(
                    0,
                    new ModelAction(
                            () -> "  "
                                    + describeDelivery(queue.getPendingEvents().get(0)),
                            () -> queue.deliverNextTo(registry)));
        }
        ModelCluster.FaultActionCollector collector = (fault, action) -> {
            if (remainingFaults.contains(fault)) {
                actions.add(new ModelAction(action.description(), () -> injectFault(fault, action)));
            }
        };
        collector.addFaultAction(
                InjectedFault.KILL, createJobEventAction("the user kills the job", JobEventType.JOB_KILL));
        collector.addFaultAction(
                InjectedFault.REBOOT, createJobEventAction("the app master is rebooted", JobEventType.JOB_AM_REBOOT));
        cluster.collectFaultActions(collector);
        return actions;
    }

    @Override
    public Optional<String> findViolation() {
        if (finalStates.size() > 1 || !allowedFinalStates.containsAll(finalStates)) {
            return Optional.of("Rule 9: the job ends as " + finalStates + ", but expected exactly one of "
                    + allowedFinalStates + ".");
        }
        if (!finalStates.stream().allMatch(cluster::isOutputConsistent)) {
            return Optional.of("Rule 9: the job ends as " + finalStates + " before its commit or abort completes.");
        }
        if (queue.isEmpty()
                && cluster.getPendingActions().isEmpty()
                && (finalStates.isEmpty() || cluster.hasLiveContainers())) {
            return Optional.of("Rule 7: no event is pending, but the job or one of its containers has not ended.");
        }
        return Optional.empty();
    }

    /**
     * Excludes the fields of the registry, the routers and each {@link StateMachine}. They depend on the design of
     * other exercises, and any correct design behaves the same for the same machines and current states.
     */
    @Override
    public long computeFingerprint() {
        return StateHasher.computeHash(
                List.of(this, machines.getStates()),
                part -> part instanceof EventHandlerRegistry
                        || part instanceof EventRouter
                        || part instanceof StateMachine
                        || part instanceof Stage);
    }

    private void injectFault(InjectedFault fault, ModelAction action) {
        remainingFaults.remove(fault);
        switch (fault) {
            case KILL -> allowedFinalStates.add(JobState.KILLED);
            case REBOOT -> allowedFinalStates.add(JobState.REBOOT);
            case FATAL_FAILURE, COMMIT_FAILURE -> allowedFinalStates.add(JobState.FAILED);
            default -> {}
        }
        action.effect().run();
    }

    private ModelAction createJobEventAction(String description, JobEventType type) {
        return ModelAction.of(description, () -> registry.handle(new JobEvent.SimpleEvent(JOB_ID, type)));
    }

    private static String describeDelivery(Event<?> event) {
        return switch (event) {
            case JobEvent job -> job.job() + " receives " + event.type();
            case TaskEvent task -> task.task() + " receives " + event.type();
            case AttemptEvent attempt -> attempt.attempt() + " receives " + event.type();
            default -> event + " is delivered";
        };
    }
}
