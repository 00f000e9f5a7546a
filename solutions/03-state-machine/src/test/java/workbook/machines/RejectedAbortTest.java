package workbook.machines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import workbook.calls.api.JobId;
import workbook.machines.api.event.JobEventType;
import workbook.machines.spi.JobEventReporter;
import workbook.machines.spi.JobOutput;

class RejectedAbortTest {
    @Test
    void reportsTheAbortWhenThePoolRejectsIt() {
        RecordingEventSink sink = new RecordingEventSink();
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.close();

        new PooledCommitter(mock(JobOutput.class), pool, new JobEventReporter(new JobId(1), sink)).abortJob();

        assertThat(sink.getEventTypes())
                .containsExactly(JobEventType.JOB_DIAGNOSTIC_UPDATE, JobEventType.JOB_ABORT_COMPLETED);
    }
}
