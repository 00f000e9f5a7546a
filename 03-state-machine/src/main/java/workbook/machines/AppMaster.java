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
import workbook.kit.Todo;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.CommitterEvent;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobReport;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.spi.AppContext;

/**
 * Exercise 3.7. Joins a job's machines to each other and to the world. The machines never call each other: each posts
 * events, and this class decides who hears them. Once its dispatcher runs, only that thread may touch it.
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
     * Gives each of the seven families of events its handler. Job, task and attempt events go to their routers, and
     * container events to the allocator. A {@link CommitterEvent}, a {@link SpeculatorEvent} and the {@link JobReport}
     * each go to their part of the {@link AppContext}.
     */
    public void registerHandlers(EventHandlerRegistry registry, EventHandler<ContainerEvent> allocator) {
        // TODO 3.7, step 1: The families are in the package workbook.machines.api.event. About 13 lines.
        throw new Todo("3.7", "register a handler for each family of events");
    }

    /**
     * Makes the job, and posts {@code JOB_INIT} and {@code JOB_START} to it. The job, and each task and attempt that is
     * made for it later, must be in its router before an event for it is handled.
     */
    public void submitJob(JobId job, List<Stage> stages) {
        // TODO 3.7, step 2: The job needs a way to make tasks, and each task needs a way to make attempts.
        // About 9 lines.
        throw new Todo("3.7", "make the job and start it");
    }
}
