package workbook.machines.spi;

import java.util.function.Consumer;
import workbook.dispatch.EventHandler;
import workbook.machines.api.event.JobReport;
import workbook.machines.api.event.SpeculatorEvent;

/**
 * The dependencies of an app master, which calls all of them on its dispatcher thread.
 *
 * @param onFinish receives the job's report exactly once. A started job that ends as {@code FAILED} or {@code KILLED}
 *     has already been aborted. After {@code ERROR} or {@code REBOOT}, or if the job never started, {@code onFinish} is
 *     responsible for the cleanup.
 */
public record AppContext(
        ContainerLauncher launcher,
        JobCommitter committer,
        EventHandler<SpeculatorEvent> speculator,
        AppMasterListener transitionListener,
        Consumer<JobReport> onFinish) {
    /** A speculator that never requests a speculative attempt. */
    public static final EventHandler<SpeculatorEvent> NO_SPECULATION = event -> {};
}
