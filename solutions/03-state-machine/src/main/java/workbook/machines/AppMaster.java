package workbook.machines;

import java.util.List;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;
import workbook.dispatch.EventHandler;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.EventRouter;
import workbook.dispatch.EventSink;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.CommitterEvent;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.JobReport;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.spi.AppContext;

/**
 * Exercise 3.7. Connects a job's state machines to each other and to the {@link AppContext}. The machines never call
 * each other: they post events, and this class registers the handlers. Confined to the dispatcher thread once the
 * dispatcher has started.
 */
public final class AppMaster {
    private final EventSink sink;
    private final JobEntityFactory factory;
    private final AppContext context;
    private final EventRouter<JobId, JobEvent> jobs;
    private final EventRouter<TaskId, TaskEvent> tasks;
    private final EventRouter<AttemptId, AttemptEvent> attempts;

    public AppMaster(EventSink sink, JobEntityFactory factory, AppContext context) {
        this.sink = sink;
        this.factory = factory;
        this.context = context;
        this.jobs = factory.createRouter(JobEvent::job);
        this.tasks = factory.createRouter(TaskEvent::task);
        this.attempts = factory.createRouter(AttemptEvent::attempt);
    }

    /**
     * Registers a handler for each of the seven event type enums. Job, task and attempt events go to their routers, and
     * container events to {@code allocator}. A {@link CommitterEvent}, a {@link SpeculatorEvent} and the
     * {@link JobReport} each go to the corresponding component of the {@link AppContext}. No handler catches
     * exceptions.
     */
    public void registerHandlers(EventHandlerRegistry registry, EventHandler<ContainerEvent> allocator) {
        // @todo register 1 register a handler for each event type enum
        // @say The enums are in the package workbook.machines.api.event.
        registry.register(JobEventType.class, JobEvent.class, jobs);
        registry.register(TaskEventType.class, TaskEvent.class, tasks);
        registry.register(AttemptEventType.class, AttemptEvent.class, attempts);
        registry.register(ContainerEvent.Type.class, ContainerEvent.class, allocator);
        registry.register(CommitterEvent.Type.class, CommitterEvent.class, this::handleCommitterEvent);
        // @part register-speculator
        registry.register(SpeculatorEvent.Type.class, SpeculatorEvent.class, context.speculator());
        // @end
        registry.register(JobReport.Type.class, JobReport.class, context.onFinish()::accept);
        // @end
    }

    /**
     * Creates the job and posts {@code JOB_INIT} and {@code JOB_START} to it. The job, and each task and attempt that
     * is created later, must be added to its router before its first event is posted. Routes are never removed,
     * because late events can arrive.
     */
    public void submitJob(JobId job, List<Stage> stages) {
        // @todo submit 2 create the job and start it
        // @say The job needs a callback that creates tasks, and each task a callback that creates attempts.
        jobs.addRoute(job, factory.createJob(job, stages, this::addTask));
        // @part post-start
        sink.post(new JobEvent.SimpleEvent(job, JobEventType.JOB_INIT));
        sink.post(new JobEvent.SimpleEvent(job, JobEventType.JOB_START));
        // @end
        // @end
    }

    // @drop call-committer 1
    private void handleCommitterEvent(CommitterEvent event) {
        switch (event) {
            case CommitterEvent.CommitJob commit -> context.committer().commitJob(commit.outputs());
            case CommitterEvent.AbortJob _ -> context.committer().abortJob();
        }
    }
    // @end

    // @drop factories 2
    private void addTask(TaskId task) {
        tasks.addRoute(task, factory.createTask(task, this::addAttempt));
    }

    private void addAttempt(AttemptId attempt) {
        attempts.addRoute(attempt, factory.createAttempt(attempt));
    }
    // @end
}
