package workbook.calls.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.kit.RunFailedException;
import workbook.kit.time.ManualClock;
import workbook.kit.trace.TraceFormatter;
import workbook.kit.trace.TraceLog;

class WorkloadTest {
    private final ManualClock time = new ManualClock();
    private final TraceLog log = new TraceLog(time);
    private final Workload workload = new Workload("blocking", log.createTrace("node"), time, time::advanceBy);

    @Test
    void showsEveryLaterTaskWaitingForTheSlowDownload() throws InterruptedException {
        CallsComponentFactory.createBlockingTracker(workload).runAll(Workload.createAssignments());

        Timeline timeline = workload.createTimeline();
        assertThat(timeline.formatSummary()).isEqualTo("mean wait 1175 ms, last launch at 1900 ms, 1 thread");
        assertThat(timeline.formatBars(Duration.ofSeconds(5)))
                .startsWith(
                        "task 0  =>" + " ".repeat(49) + "  100 ms",
                        "task 1  .============>" + " ".repeat(37) + " 1300 ms",
                        "task 2  .............=>" + " ".repeat(36) + " 1400 ms");
        assertThat(log.getEvents().stream().map(TraceFormatter::formatLine))
                .hasSize(24)
                .contains("  1.300s  node: job1.s0.t1.a0 has dictionary.zip");
    }

    @Test
    void rejectsEarlyOrMissingLaunch() {
        assertThatThrownBy(() -> workload.launchAttempt(
                        Workload.createAssignments().get(0).attempt()))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContaining("before its file");
        assertThatThrownBy(workload::createTimeline)
                .isInstanceOf(RunFailedException.class)
                .hasMessageContaining("never launched");
    }
}
