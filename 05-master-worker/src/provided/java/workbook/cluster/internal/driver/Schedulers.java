package workbook.cluster.internal.driver;

import workbook.cluster.plan.StagePlanner;
import workbook.cluster.tasks.AttemptScheduler;
import workbook.machines.spi.JobEventReporter;

/** The schedulers of exercises 5.6 and 5.7, which a driver depends on. */
public record Schedulers(StagePlanner stagePlanner, TaskSchedulerFactory taskSchedulerFactory) {
    /** Creates the task scheduler for one job. */
    @FunctionalInterface
    public interface TaskSchedulerFactory {
        AttemptScheduler createScheduler(JobEventReporter reporter, int lastStage);
    }
}
