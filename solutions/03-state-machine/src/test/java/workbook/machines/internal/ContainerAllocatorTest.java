package workbook.machines.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.verifyNoMoreInteractions;

import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.dispatch.ManualEventQueue;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.spi.ContainerLauncher;
import workbook.machines.spi.JobEventReporter;

class ContainerAllocatorTest {
    private static final JobId JOB = new JobId(1);
    private static final AttemptId MAP = JOB.getStageId(0).getTaskId(0).getAttemptId(0);
    private static final AttemptId REDUCE = JOB.getStageId(1).getTaskId(0).getAttemptId(0);

    private final ContainerLauncher launcher = mock(ContainerLauncher.class);
    private final ManualEventQueue queue = new ManualEventQueue();
    private final ContainerAllocator allocator = new ContainerAllocator(launcher, new JobEventReporter(JOB, queue));

    @Test
    void launchesAPendingRequestOnceWithTheLatestInputs() {
        allocator.handle(new ContainerEvent.OpenStage(1, List.of(MAP)));
        allocator.handle(new ContainerEvent.HoldStage(1));
        allocator.handle(new ContainerEvent.RequestContainer(REDUCE));
        allocator.handle(new ContainerEvent.OpenStage(1, List.of(MAP.getNextAttemptId())));
        allocator.handle(new ContainerEvent.OpenStage(1, List.of(MAP.getNextAttemptId())));

        verify(launcher).launchAttempt(REDUCE, List.of(MAP.getNextAttemptId()));
        verifyNoMoreInteractions(launcher);
    }

    @Test
    void killsAPendingRequestWithoutCallingTheLauncher() {
        allocator.handle(new ContainerEvent.RequestContainer(REDUCE));
        allocator.handle(new ContainerEvent.CleanUpContainer(REDUCE));
        allocator.handle(new ContainerEvent.OpenStage(1, List.of(MAP)));

        verifyNoInteractions(launcher);
        assertThat(queue.getPendingEvents())
                .containsExactly(new AttemptEvent.SimpleEvent(REDUCE, AttemptEventType.TA_CONTAINER_CLEANED));
    }
}
