package workbook.cluster.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import workbook.actors.api.Props;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.StageOperation;
import workbook.calls.internal.task.TaskBody;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.internal.compute.PartitionId;
import workbook.cluster.internal.compute.RddTask;
import workbook.cluster.internal.compute.TaskCode;
import workbook.cluster.internal.executor.TaskMessage.ExecutorStatus;
import workbook.cluster.internal.executor.TaskMessage.LaunchTask;
import workbook.cluster.internal.executor.TaskMessage.ReleaseTask;
import workbook.cluster.internal.executor.TaskMessage.RequestStatus;
import workbook.cluster.internal.executor.TaskMessage.TaskEnded;
import workbook.cluster.internal.transfer.Block;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.kit.host.RealHost;

class ExecutorBackendTest {
    private static final AttemptId FIRST_ATTEMPT =
            new JobId(1).getStageId(1).getTaskId(0).getAttemptId(0);
    private static final AttemptId SECOND_ATTEMPT =
            new JobId(1).getStageId(1).getTaskId(1).getAttemptId(0);
    private static final TaskEndReason FAILURE = new TaskEndReason.Failed("disk full");

    private final RealHost host = RealHost.builder("worker").start();
    private final ExecutorSpec singleCoreSpec =
            ClusterTestData.createExecutorSpec(1, ClusterTestData.createWorkerId("worker"), 1);
    private final TestProbe driver = (TestProbe) singleCoreSpec.driver();
    private final TestActorContext executor = new TestActorContext()
            .start(ClusterComponentFactory.createExecutorFactory(host).createExecutorProps(singleCoreSpec));

    @AfterEach
    void closeHost() {
        host.close();
    }

    private void launchAttempt(AttemptId attempt) {
        executor.tell(
                new LaunchTask(attempt, new TaskCode.BuiltIn(StageOperation.REDUCE, Optional.empty(), 1), List.of()));
    }

    private List<String> getRunningAttempts() {
        return executor.getChildren().stream()
                .map(child -> child.path().name())
                .filter(name -> name.startsWith("job"))
                .toList();
    }

    @Test
    void queuesALaunchUntilTheCoreIsReleased() {
        launchAttempt(FIRST_ATTEMPT);
        launchAttempt(SECOND_ATTEMPT);
        assertThat(getRunningAttempts()).containsExactly(FIRST_ATTEMPT.toString());

        executor.tell(new ReleaseTask(FIRST_ATTEMPT));

        assertThat(getRunningAttempts()).containsExactly(SECOND_ATTEMPT.toString());
    }

    @Test
    void failsASubmittedTaskWithoutFetchingItsClassesIfCodeIsNotAllowed() {
        LaunchTask launch = new LaunchTask(
                FIRST_ATTEMPT,
                new TaskCode.Submitted(new RddTask(new PartitionId(0, 0), "code", List.of(), List.of())),
                List.of(new TaskMessage.BlockLocation(driver, List.of(new Block(RddTask.ARCHIVE_FILE, 0, 100)))));
        TempFileGroup files = new TempFileGroup(host.storage(), Runnable::run, "");

        TestActorContext runner = new TestActorContext()
                .start(Props.of(() -> new AttemptRunner(
                        launch,
                        files,
                        files,
                        new TaskBody(CallsComponentFactory.createWordCount()),
                        Optional.empty(),
                        TransferSettings.DEFAULT,
                        ErrorLog.NONE)));

        assertThat(runner.parent()
                        .expectMessage(AttemptRunner.AttemptFinished.class)
                        .endReason())
                .isEqualTo(new TaskEndReason.Failed("the worker was started without --allow-code"));
        assertThat(runner.getChildren()).isEmpty();
        assertThat(runner.getPendingBlockingCallCount()).isZero();
    }

    @Test
    void ignoresALateLaunchOfAReleasedAttempt() {
        executor.tell(new ReleaseTask(FIRST_ATTEMPT));
        launchAttempt(FIRST_ATTEMPT);

        assertThat(getRunningAttempts()).isEmpty();
    }

    @Test
    void repeatsTaskEndedAtEveryPollUntilReleased() {
        launchAttempt(FIRST_ATTEMPT);
        executor.tell(new AttemptRunner.AttemptFinished(FIRST_ATTEMPT, FAILURE));
        TaskEnded ended = new TaskEnded(singleCoreSpec.id(), FIRST_ATTEMPT, FAILURE);
        assertThat(driver.drainMessages()).containsExactly(ended);

        executor.tell(new RequestStatus());
        assertThat(driver.drainMessages())
                .containsExactly(
                        new ExecutorStatus(singleCoreSpec.id(), List.of(FIRST_ATTEMPT), List.of(), Optional.empty()),
                        ended);

        executor.tell(new ReleaseTask(FIRST_ATTEMPT));
        launchAttempt(FIRST_ATTEMPT);
        executor.tell(new RequestStatus());
        assertThat(driver.drainMessages())
                .containsExactly(new ExecutorStatus(singleCoreSpec.id(), List.of(), List.of(), Optional.empty()));
    }

    @Test
    void reportsAnAttemptAsFetchingUntilItsInputsArrive() {
        launchAttempt(FIRST_ATTEMPT);
        launchAttempt(SECOND_ATTEMPT);
        executor.tell(new AttemptRunner.InputsFetched(FIRST_ATTEMPT));

        executor.tell(new RequestStatus());

        assertThat(driver.expectMessage(ExecutorStatus.class).fetching()).containsExactly(SECOND_ATTEMPT);
    }
}
