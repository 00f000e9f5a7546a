package workbook.calls.spi;

import java.io.IOException;
import java.util.List;
import workbook.calls.api.Stage;

/** Schedules the attempts of a job, and commits or aborts their output. */
public interface JobTracker {
    /** Runs {@code stages}, and returns after the job's output is published. If it throws, there is no output. */
    void runJob(List<Stage> stages) throws IOException, InterruptedException;
}
