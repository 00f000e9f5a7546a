package workbook.machines.demo.web;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.internal.job.JobType;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.ManualEventQueue;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.kit.host.Host;
import workbook.kit.time.Scheduler;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceKeys;
import workbook.kit.visualization.Control;
import workbook.kit.visualization.SimulatedRun;
import workbook.machines.demo.VirtualTimeLauncher;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppContext;
import workbook.machines.spi.AppMasterListener;
import workbook.machines.spi.JobCommitter;
import workbook.machines.spi.JobEventReporter;

/** An app master whose dispatcher delays each event, so that viewers can follow it. Not thread-safe. */
final class SimulatedJobRun extends SimulatedRun implements JobCommitter {
    static final String INJECT = "inject";

    private static final JobId JOB_ID = new JobId(1);
    private static final Duration MACHINE_EVENT_DELAY = Duration.ofMillis(600);
    private static final Duration OTHER_EVENT_DELAY = Duration.ofMillis(150);
    private static final Duration OPERATION_DELAY = Duration.ofSeconds(1);
    private static final int MIN_RUN_MILLIS = 7_000;
    private static final int MAX_RUN_MILLIS = 10_000;

    private final ManualEventQueue queue = new ManualEventQueue();
    private final EventHandlerRegistry registry = DispatchComponentFactory.createRegistry();
    private final StateMachineIndex machineIndex = new StateMachineIndex(JOB_ID);
    private final JobEventReporter reporter = new JobEventReporter(JOB_ID, this::postEvent);
    private final Trace trace;
    private final Scheduler scheduler;
    private long postedCount;
    private long handledCount;
    private boolean finished;

    SimulatedJobRun(int mapCount, long seed, Consumer<TraceEvent> traceListener) {
        super(seed, traceListener);
        List<Host> hosts = new ArrayList<>();
        sim.addNode("app-master", hosts::add);
        trace = hosts.get(0).trace();
        scheduler = hosts.get(0).scheduler();

        StateMachineIndex.recordTables(trace);
        RandomGenerator random = sim.getRandom("work");
        VirtualTimeLauncher.Workload workload = _ -> Duration.ofMillis(random.nextInt(MIN_RUN_MILLIS, MAX_RUN_MILLIS));
        // The progress interval exceeds every run time, because progress events would fill the queue.
        var launcher = new VirtualTimeLauncher(
                workload, scheduler, reporter, Duration.ofMillis(MAX_RUN_MILLIS), OPERATION_DELAY);
        AppContext appContext = new AppContext(
                launcher, this, AppContext.NO_SPECULATION, this::onTransition, report -> finished = true);
        MachineComponentFactory.startAppMaster(
                JOB_ID, JobType.WORD_COUNT.createStages(JOB_ID, mapCount, 1), registry, this::postEvent, appContext);
    }

    @Override
    public void commitJob(List<AttemptId> outputs) {
        scheduler.schedule(OPERATION_DELAY, reporter::reportJobCommitted);
    }

    @Override
    public void abortJob() {
        scheduler.schedule(OPERATION_DELAY, reporter::reportJobAborted);
    }

    @Override
    public boolean isFinished() {
        return finished && queue.isEmpty();
    }

    @Override
    public List<Control> getControls() {
        return List.of(new Control(INJECT, "Post it", Control.Target.EVENT, target -> {
            Event<?> event = machineIndex.parseEvent(target);
            trace.recordEvent(
                    Trace.Kind.FAULT,
                    StateMachineIndex.getRecipientName(event),
                    "is sent " + event.type() + " manually");
            postEvent(event);
        }));
    }

    private void postEvent(Event<?> event) {
        recordEvent(Trace.Kind.SEND, "is sent", ++postedCount, event);
        boolean wasIdle = queue.isEmpty();
        queue.post(event);
        if (wasIdle) {
            scheduleDelivery(event);
        }
    }

    private void scheduleDelivery(Event<?> event) {
        scheduler.schedule(
                StateMachineIndex.findMachineId(event).isPresent() ? MACHINE_EVENT_DELAY : OTHER_EVENT_DELAY, () -> {
                    List<Event<?>> pending = queue.getPendingEvents();
                    queue.deliverNextTo(this::handleEvent);
                    // If the queue became empty, postEvent has already scheduled the next delivery.
                    if (pending.size() > 1) {
                        scheduleDelivery(pending.get(1));
                    }
                });
    }

    private void handleEvent(Event<?> event) {
        recordEvent(Trace.Kind.DELIVER, "handles", ++handledCount, event);
        String recipient = StateMachineIndex.getRecipientName(event);
        machineIndex.findStateWithoutTransition(event).ifPresent(state -> {
            String[] details = {
                TraceKeys.FROM, state.name(), TraceKeys.MESSAGE, event.type().name()
            };
            trace.recordEvent(
                    Trace.Kind.FAULT, recipient, "has no transition for " + event.type() + " at " + state, details);
        });
        try {
            registry.handle(event);
        } catch (RuntimeException e) {
            // An injected event can violate a hook's precondition. The visualization continues.
            trace.recordEvent(
                    Trace.Kind.FAULT, recipient, "throws " + e.getClass().getSimpleName());
        }
    }

    private void onTransition(Object id, Enum<?> from, Enum<?> on, Enum<?> to) {
        machineIndex.recordState(id, to);
        if (!from.equals(to)) {
            AppMasterListener.ofTrace(trace).onTransition(id, from, on, to);
        }
    }

    private void recordEvent(Trace.Kind kind, String verb, long number, Event<?> event) {
        String to = StateMachineIndex.getRecipientName(event);
        String type = event.type().name();
        trace.recordEvent(
                kind,
                to,
                verb + " " + type,
                TraceKeys.ID,
                "event-" + number,
                TraceKeys.TO,
                to,
                TraceKeys.MESSAGE,
                type);
    }
}
