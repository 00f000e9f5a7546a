package workbook.machines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.mockito.Mockito.description;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockingDetails;
import static org.mockito.Mockito.verify;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertRethrows;
import static workbook.testkit.ExceptionAssertions.assertThrows;
import static workbook.testkit.MockAssertions.assertNoCalls;
import static workbook.testkit.MockAssertions.assertNoMoreCalls;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.internal.job.JobType;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.EventSink;
import workbook.dispatch.ManualEventQueue;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.CommitterEvent;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.JobReport;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.SpeculatorEvent;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.internal.model.AppMasterModel;
import workbook.machines.internal.model.InjectedFault;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.spi.AppContext;
import workbook.machines.spi.AppMasterListener;
import workbook.machines.spi.ContainerLauncher;
import workbook.machines.spi.JobCommitter;
import workbook.machines.spi.JobEventReporter;
import workbook.machines.spi.JobOutput;
import workbook.testkit.DataRaces;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.Interleavings;
import workbook.testkit.ModelChecked;
import workbook.testkit.Step;

@Exercise
@Tag("03")
@Tag("3.7")
class AppMasterTest {
    private static final JobId JOB = new JobId(1);
    private static final AttemptId ATTEMPT = JOB.getStageId(0).getTaskId(0).getAttemptId(0);
    private static final List<AttemptId> OUTPUTS =
            List.of(ATTEMPT, JOB.getStageId(0).getTaskId(1).getAttemptId(2));

    /** The reference needs fewer than 700. Above this limit, the model checker samples random event orders. */
    private static final int MAX_STATES = 3_000;

    /** Static and volatile, so that Lincheck treats the committer as shared between threads. */
    private static volatile JobCommitter sharedCommitter;

    private final ManualEventQueue queue = new ManualEventQueue();
    private final JobEventReporter reporter = new JobEventReporter(JOB, queue);

    @BeforeEach
    void invalidateTables() {
        MachineComponentFactory.invalidateTables();
    }

    /** An {@link AppContext} of mocks and recording lists. */
    abstract static class AppContextFixture {
        final ContainerLauncher launcher = mock(ContainerLauncher.class);
        final JobCommitter committer = mock(JobCommitter.class);
        final List<Event<?>> speculatorEvents = new ArrayList<>();
        final List<JobReport> finalReports = new ArrayList<>();
        final EventHandlerRegistry registry = DispatchComponentFactory.createRegistry();
        final AppContext appContext =
                new AppContext(launcher, committer, speculatorEvents::add, AppMasterListener.NO_OP, finalReports::add);
    }

    /** An output whose commit and abort both run {@code onCall}. */
    private record FakeJobOutput(Runnable onCall) implements JobOutput {
        @Override
        public void commitOutput(List<AttemptId> outputs) {
            onCall.run();
        }

        @Override
        public void abortOutput() {
            onCall.run();
        }
    }

    /** A committer whose executor runs tasks only when the test requests it. */
    abstract class CommitterFixture {
        static final String UNREPORTED_ERROR_MESSAGE =
                "Rule 9: an Error is not an Exception, and the job never ends unless it is reported";

        final JobOutput output = mock(JobOutput.class);
        final Deque<Runnable> pendingTasks = new ArrayDeque<>();
        final JobCommitter committer = new PooledCommitter(output, pendingTasks::add, reporter);

        /** An executor guarantees no order, so this uses reverse submission order. */
        void runTasksNewestFirst() {
            while (!pendingTasks.isEmpty()) {
                pendingTasks.removeLast().run();
            }
        }

        /** Catches only {@code LinkageError}, so that a {@code Todo} still propagates. */
        void runTasksExpectingNoError() {
            try {
                runTasksNewestFirst();
            } catch (LinkageError escaped) {
                fail(UNREPORTED_ERROR_MESSAGE);
            }
        }

        static void assertHasMessage(String reportedText, Throwable failure) {
            assertThat(reportedText)
                    .as("the reported text has the throwable's message, and is not null even if getMessage() is")
                    .contains(Objects.requireNonNullElse(failure.getMessage(), ""));
        }

        /** Returns throwables with a cause, with a message that is easily altered, or of a type that looks fatal. */
        static List<Throwable> createUnusualFailures() {
            IOException cause = new IOException("disk full");
            return List.of(
                    new IOException("cannot rename part-0", cause),
                    new UncheckedIOException("cannot rename part-1", cause),
                    new IllegalStateException(" 100% of\n" + "a long path/".repeat(100)),
                    new InterruptedIOException("interrupted after 3 files"),
                    new CancellationException("the upload was cancelled"),
                    new StackOverflowError("too many nested directories"));
        }

        List<Enum<?>> getReportedEventTypes() {
            return queue.getPendingEvents().stream().<Enum<?>>map(Event::type).toList();
        }
    }

    @Nested
    @Step(number = 1, title = "Register the handlers")
    class HandlerRegistration extends AppContextFixture {
        private final List<ContainerEvent> containerEvents = new ArrayList<>();

        @BeforeEach
        void registerHandlers() {
            new AppMaster(
                            queue,
                            MachineComponentFactory.createEntityFactory(queue, AppMasterListener.NO_OP),
                            appContext)
                    .registerHandlers(registry, containerEvents::add);
        }

        @Test
        void deliversEachContextEventOnce() {
            JobReport report = new JobReport(JOB, JobState.KILLED, List.of(), Map.of());

            registry.handle(new ContainerEvent.RequestContainer(ATTEMPT));
            registry.handle(new SpeculatorEvent.ScanForStragglers());
            registry.handle(report);

            assertThat(containerEvents)
                    .as("the events that the allocator received")
                    .containsExactly(new ContainerEvent.RequestContainer(ATTEMPT));
            assertThat(speculatorEvents)
                    .as("the events that the speculator received")
                    .containsExactly(new SpeculatorEvent.ScanForStragglers());
            assertThat(finalReports).as("the reports that onFinish received").containsExactly(report);
        }

        @Test
        void translatesCommitterEventsToCalls() {
            registry.handle(new CommitterEvent.CommitJob(OUTPUTS));
            verify(committer, description("A CommitJob event calls commitJob once, with its outputs"))
                    .commitJob(OUTPUTS);
            assertNoMoreCalls("A CommitJob event calls only commitJob", committer);

            registry.handle(new CommitterEvent.AbortJob());
            verify(committer, description("An AbortJob event calls abortJob once, even after a commit"))
                    .abortJob();
            assertNoMoreCalls("An AbortJob event calls only abortJob", committer, launcher);
            assertThat(queue.getPendingEvents())
                    .as("only the committer reports a commit or an abort")
                    .isEmpty();
        }

        @Test
        void deliversMachineEventsToTheirRouters() {
            for (Event<?> event : List.<Event<?>>of(
                    new JobEvent.SimpleEvent(JOB, JobEventType.JOB_KILL),
                    new TaskEvent.SimpleEvent(ATTEMPT.task(), TaskEventType.T_KILL),
                    new AttemptEvent.SimpleEvent(ATTEMPT, AttemptEventType.TA_KILL))) {
                assertThrows(
                        "With no job submitted, the router for " + event.type() + " must reject the unknown id",
                        IllegalStateException.class,
                        () -> registry.handle(event));
            }
        }

        @Test
        void deliversEveryEventOfEachTypeEnum() {
            List<ContainerEvent> forAllocator = List.of(
                    new ContainerEvent.OpenStage(0, List.of()),
                    new ContainerEvent.HoldStage(0),
                    new ContainerEvent.PermitCommit(ATTEMPT),
                    new ContainerEvent.CleanUpContainer(ATTEMPT));
            List<Event<?>> forSpeculator = List.of(
                    new SpeculatorEvent.AttemptStarted(ATTEMPT),
                    new SpeculatorEvent.AttemptProgressed(ATTEMPT, 0.5),
                    new SpeculatorEvent.AttemptEnded(ATTEMPT, true));

            forAllocator.forEach(registry::handle);
            forSpeculator.forEach(registry::handle);

            assertThat(containerEvents)
                    .as("the events that the allocator received")
                    .isEqualTo(forAllocator);
            assertThat(speculatorEvents)
                    .as("the events that the speculator received")
                    .isEqualTo(forSpeculator);
        }

        @Test
        void propagatesAnExceptionFromTheCommitter() {
            RuntimeException failure = new IllegalStateException("the executor is shut down");
            doThrow(failure).when(committer).commitJob(OUTPUTS);
            doThrow(failure).when(committer).abortJob();

            for (Event<?> event : List.of(new CommitterEvent.CommitJob(OUTPUTS), new CommitterEvent.AbortJob())) {
                assertRethrows(
                        "A handler's exception must reach the dispatcher's error policy",
                        failure,
                        () -> registry.handle(event));
            }
        }

        @Test
        void deliversAReportWithAnyFinalState() {
            List<JobReport> reports = EnumSet.allOf(JobState.class).stream()
                    .filter(JobState::isFinal)
                    .map(state -> new JobReport(JOB, state, List.of("queue is busy"), Map.of()))
                    .toList();

            reports.forEach(registry::handle);

            assertThat(finalReports).as("the reports that onFinish received").isEqualTo(reports);
            assertNoCalls("A JobReport goes only to onFinish", committer, launcher);
        }

        @Test
        void propagatesAnyThrowableFromEachComponent() {
            FailureInjector.checkEachCall(injector -> {
                EventHandlerRegistry failingRegistry = DispatchComponentFactory.createRegistry();
                AppContext failingContext = new AppContext(
                        launcher,
                        injector.wrap(JobCommitter.class, committer),
                        _ -> injector.onCall("the speculator"),
                        AppMasterListener.NO_OP,
                        _ -> injector.onCall("onFinish"));
                new AppMaster(
                                queue,
                                MachineComponentFactory.createEntityFactory(queue, AppMasterListener.NO_OP),
                                failingContext)
                        .registerHandlers(failingRegistry, _ -> injector.onCall("the allocator"));

                for (Event<?> event : List.<Event<?>>of(
                        new ContainerEvent.RequestContainer(ATTEMPT),
                        new SpeculatorEvent.ScanForStragglers(),
                        new CommitterEvent.CommitJob(OUTPUTS),
                        new CommitterEvent.AbortJob(),
                        new JobReport(JOB, JobState.KILLED, List.of(), Map.of()))) {
                    injector.assertPropagates("No handler catches exceptions", () -> failingRegistry.handle(event));
                }
            });
        }
    }

    @Nested
    @Step(number = 2, title = "Submit a job")
    class JobSubmission extends AppContextFixture {
        @Test
        void submitJobOnlyPostsEvents() {
            MachineComponentFactory.startAppMaster(
                    JOB, JobType.WORD_COUNT.createStages(JOB, 1, 1), registry, queue, appContext);

            assertThat(queue.getPendingEvents())
                    .as("Rule 4: transitions run only on the dispatcher thread, so events go through the queue")
                    .containsExactly(
                            new JobEvent.SimpleEvent(JOB, JobEventType.JOB_INIT),
                            new JobEvent.SimpleEvent(JOB, JobEventType.JOB_START));
        }

        @Test
        void runsAMapThenAReduceThenTheCommit() {
            AttemptId reduce = JOB.getStageId(1).getTaskId(0).getAttemptId(0);
            MachineComponentFactory.startAppMaster(
                    JOB, JobType.WORD_COUNT.createStages(JOB, 1, 1), registry, queue, appContext);
            queue.drainTo(registry);
            for (AttemptId attempt : List.of(ATTEMPT, reduce)) {
                reporter.reportLaunched(attempt);
                reporter.reportDone(attempt);
                queue.drainTo(registry);
            }
            reporter.reportJobCommitted();
            queue.drainTo(registry);

            verify(launcher, description("The map attempt is launched")).launchAttempt(ATTEMPT, List.of());
            verify(launcher, description("Rule 8: the reduce attempt is launched with the map's output"))
                    .launchAttempt(reduce, List.of(ATTEMPT));
            verify(committer, description("Rule 9: the job commits the reduce's output"))
                    .commitJob(List.of(reduce));
            assertThat(finalReports)
                    .extracting(JobReport::state)
                    .as("the reports that onFinish received")
                    .containsExactly(JobState.SUCCEEDED);
        }

        @ParameterizedTest
        @EnumSource(names = {"KILL", "SPECULATION", "LOST_OUTPUT", "FETCH_FAILURE", "FATAL_FAILURE", "COMMIT_FAILURE"})
        void satisfiesInvariantsInEveryEventOrderWith(InjectedFault fault) {
            AppMasterModel.exploreStates(List.of(1, 1), EnumSet.of(fault), MAX_STATES)
                    .assertNoViolation();
        }

        @Test
        void addsEachRouteBeforePostingToIt() {
            EventSink immediateSink = event -> {
                queue.post(event);
                assertDoesNotThrow(
                        "The dispatcher thread may handle " + event.type() + " as soon as it is posted",
                        () -> queue.drainTo(registry));
            };
            AppMaster master = new AppMaster(
                    immediateSink,
                    MachineComponentFactory.createEntityFactory(queue, AppMasterListener.NO_OP),
                    appContext);
            List<ContainerEvent> containerEvents = new ArrayList<>();
            master.registerHandlers(registry, containerEvents::add);
            List<Stage> stages = JobType.WORD_COUNT.createStages(JOB, 3, 2);

            master.submitJob(JOB, stages);

            assertThat(containerEvents)
                    .as("the first attempt of every task of every stage requests a container")
                    .containsAll(stages.stream()
                            .flatMap(stage -> stage.getTaskIds().stream())
                            .map(task -> new ContainerEvent.RequestContainer(task.getAttemptId(0)))
                            .toList());
        }

        @Test
        void routesLateEventsAfterTheJobHasEnded() {
            MachineComponentFactory.startAppMaster(
                    JOB, JobType.WORD_COUNT.createStages(JOB, 1, 1), registry, queue, appContext);
            queue.drainTo(registry);
            queue.post(new JobEvent.SimpleEvent(JOB, JobEventType.JOB_AM_REBOOT));
            queue.drainTo(registry);

            reporter.reportContainerStopped(ATTEMPT);
            reporter.reportDone(ATTEMPT);
            reporter.killJob();

            assertDoesNotThrow(
                    "Late events can arrive, so each machine keeps its route", () -> queue.drainTo(registry));
            assertThat(finalReports)
                    .extracting(JobReport::state)
                    .as("Rule 9: a job reports once")
                    .containsExactly(JobState.REBOOT);
        }

        @Test
        void submitsAJobWithAnyIdEvenIfItHasNoStages() {
            JobId job = new JobId(731);
            MachineComponentFactory.startAppMaster(job, List.of(), registry, queue, appContext);

            assertDoesNotThrow("The job has a route under its own id", () -> queue.drainTo(registry));

            assertThat(finalReports)
                    .extracting(report -> report.job() + " " + report.state())
                    .as("Rule 9: the job itself rejects an empty list of stages, and reports that once")
                    .containsExactly(job + " FAILED");
        }
    }

    @Nested
    @Step(number = 3, title = "Commit on an executor")
    class Committing extends CommitterFixture {
        @Test
        @DisplayName("MAPREDUCE-4813: a slow commit must not block the dispatcher thread")
        void commitsOnTheExecutor() throws IOException {
            committer.commitJob(OUTPUTS);
            assertNoCalls(
                    "Rule 4: the dispatcher thread must not block, so only a task of executor may use output", output);
            assertThat(getReportedEventTypes())
                    .as("Rule 9: success is reported only after the output is committed")
                    .isEmpty();

            runTasksNewestFirst();

            verify(output, description("The task on executor commits outputs once"))
                    .commitOutput(OUTPUTS);
            assertThat(getReportedEventTypes())
                    .as("the events that the committer reported")
                    .containsExactly(JobEventType.JOB_COMMIT_COMPLETED);
        }

        @Test
        void reportsAnyExceptionFromTheCommit() throws IOException {
            doThrow(new IOException("disk full"), new IllegalStateException("a part is missing"))
                    .when(output)
                    .commitOutput(OUTPUTS);
            for (int iteration = 0; iteration < 2; iteration++) {
                new PooledCommitter(output, pendingTasks::add, reporter).commitJob(OUTPUTS);
                runTasksNewestFirst();
            }

            assertThat(queue.getPendingEvents())
                    .as("Rule 9: a failed commit is reported, or the job hangs or succeeds with partial output")
                    .containsExactly(
                            new JobEvent.CommitFailed(JOB, "disk full"),
                            new JobEvent.CommitFailed(JOB, "a part is missing"));
        }

        @Test
        void reportsAnErrorFromTheCommit() throws IOException {
            doThrow(new NoClassDefFoundError("a codec")).when(output).commitOutput(OUTPUTS);
            committer.commitJob(OUTPUTS);
            runTasksExpectingNoError();

            assertThat(queue.getPendingEvents())
                    .as(UNREPORTED_ERROR_MESSAGE)
                    .containsExactly(new JobEvent.CommitFailed(JOB, "a codec"));
        }

        @Test
        void reportsOneResultAfterTheCommitWhateverItThrows() {
            FailureInjector.checkEachCall(injector -> {
                RecordingEventSink sink = new RecordingEventSink();
                // The fake clears the sink, so a result that is reported before commitOutput ends is missing below.
                JobOutput failingOutput = injector.wrap(JobOutput.class, new FakeJobOutput(sink::clear));
                new PooledCommitter(failingOutput, pendingTasks::add, new JobEventReporter(JOB, sink))
                        .commitJob(OUTPUTS);
                assertDoesNotThrow("Rule 9: the task reports a throwable", this::runTasksNewestFirst);

                Optional<Throwable> failure = injector.findInjectedFailure();
                assertThat(sink.getEventTypes())
                        .as("Rule 9: exactly one result is reported, after commitOutput has ended")
                        .isEqualTo(
                                failure.isPresent()
                                        ? List.of(JobEventType.JOB_COMMIT_FAILED)
                                        : List.of(JobEventType.JOB_COMMIT_COMPLETED));
                failure.ifPresent(thrown -> assertHasMessage(
                        sink.getEventsOfType(JobEvent.CommitFailed.class)
                                .getFirst()
                                .reason(),
                        thrown));
            });
        }

        @Test
        void passesTheOutputsUnchangedAndNeverAbortsAFailedCommitItself() throws IOException {
            for (List<AttemptId> outputs : List.of(OUTPUTS.reversed(), List.<AttemptId>of())) {
                doThrow(new IOException("disk full")).when(output).commitOutput(outputs);
                new PooledCommitter(output, pendingTasks::add, reporter).commitJob(outputs);
                runTasksNewestFirst();

                verify(output, description("Rule 9: commitOutput is called once, with exactly " + outputs))
                        .commitOutput(outputs);
                assertNoMoreCalls("Only abortJob aborts the output", output);
            }
        }

        @Test
        void reportsTheMessageOfTheThrownExceptionItself() throws IOException {
            for (Throwable failure : createUnusualFailures()) {
                RecordingEventSink sink = new RecordingEventSink();
                doThrow(failure).when(output).commitOutput(OUTPUTS);
                new PooledCommitter(output, pendingTasks::add, new JobEventReporter(JOB, sink)).commitJob(OUTPUTS);
                runTasksNewestFirst();

                assertThat(sink.getEventTypes())
                        .as("Rule 9: the events reported after commitOutput throws %s", failure.getClass())
                        .containsExactly(JobEventType.JOB_COMMIT_FAILED);
                assertHasMessage(
                        sink.getEventsOfType(JobEvent.CommitFailed.class)
                                .getFirst()
                                .reason(),
                        failure);
            }
        }
    }

    @Nested
    @Step(number = 4, title = "Abort only after a pending commit")
    class Aborting extends CommitterFixture {
        @Test
        void abortsOnTheExecutor() throws IOException {
            committer.abortJob();
            assertNoCalls(
                    "Rule 4: the dispatcher thread must not block, so only a task of executor may use output", output);

            runTasksNewestFirst();

            verify(output, description("The task on executor aborts once")).abortOutput();
            assertThat(getReportedEventTypes())
                    .as("the events that the committer reported")
                    .containsExactly(JobEventType.JOB_ABORT_COMPLETED);
        }

        @Test
        void abortsOnlyAfterThePendingCommit() {
            committer.commitJob(OUTPUTS);
            committer.abortJob();
            runTasksNewestFirst();

            assertThat(mockingDetails(output).getInvocations())
                    .extracting(call -> call.getMethod().getName())
                    .as("executor may reorder its tasks, but the committer aborts only after the pending commit")
                    .containsExactly("commitOutput", "abortOutput");
        }

        @Test
        void abortsAfterAFailedCommitAndEndsEvenIfTheAbortFails() throws IOException {
            doThrow(new IOException("disk full")).when(output).commitOutput(OUTPUTS);
            doThrow(new IOException("directory in use")).when(output).abortOutput();
            committer.commitJob(OUTPUTS);
            runTasksNewestFirst();
            committer.abortJob();
            runTasksNewestFirst();

            assertThat(getReportedEventTypes())
                    .as("the events that the committer reported")
                    .containsExactly(
                            JobEventType.JOB_COMMIT_FAILED,
                            JobEventType.JOB_DIAGNOSTIC_UPDATE,
                            JobEventType.JOB_ABORT_COMPLETED);
            assertThat(queue.getPendingEvents().get(1))
                    .as("the diagnostic has the message of the failed abort")
                    .asString()
                    .contains("directory in use");
        }

        @Test
        void endsEvenIfTheAbortThrowsAnError() throws IOException {
            doThrow(new NoClassDefFoundError("a codec")).when(output).abortOutput();
            committer.abortJob();
            runTasksExpectingNoError();

            assertThat(getReportedEventTypes())
                    .as(UNREPORTED_ERROR_MESSAGE)
                    .containsExactly(JobEventType.JOB_DIAGNOSTIC_UPDATE, JobEventType.JOB_ABORT_COMPLETED);
        }

        @Test
        void reportsEachResultWhateverTheCommitOrTheAbortThrows() {
            for (boolean commitEndsFirst : List.of(false, true)) {
                FailureInjector.checkEachCall(injector -> {
                    RecordingEventSink sink = new RecordingEventSink();
                    List<Enum<?>> reportedBeforeLastCall = new ArrayList<>();
                    JobOutput failingOutput = injector.wrap(
                            JobOutput.class,
                            new FakeJobOutput(() -> reportedBeforeLastCall.addAll(sink.getEventTypes())));
                    JobCommitter failingCommitter =
                            new PooledCommitter(failingOutput, pendingTasks::add, new JobEventReporter(JOB, sink));
                    failingCommitter.commitJob(OUTPUTS);
                    if (commitEndsFirst) {
                        runTasksNewestFirst();
                    }
                    failingCommitter.abortJob();
                    assertThat(sink.getEventTypes())
                            .as("Rule 4: the abort runs on executor, even if the commit has already ended")
                            .doesNotContain(JobEventType.JOB_ABORT_COMPLETED);
                    assertDoesNotThrow("Rule 9: the task reports a throwable", this::runTasksNewestFirst);

                    assertThat(reportedBeforeLastCall)
                            .as("Rule 9: the events reported before abortOutput has ended")
                            .doesNotContain(JobEventType.JOB_ABORT_COMPLETED);
                    assertThat(sink.getEventTypes())
                            .as("Rule 9: the commit and the abort each report one result")
                            .containsOnlyOnce(
                                    injector.hasFailed("JobOutput.commitOutput")
                                            ? JobEventType.JOB_COMMIT_FAILED
                                            : JobEventType.JOB_COMMIT_COMPLETED,
                                    JobEventType.JOB_ABORT_COMPLETED);
                    var diagnostics = sink.getEventsOfType(JobEvent.DiagnosticUpdate.class);
                    assertThat(diagnostics)
                            .as("only a failed abort reports a diagnostic")
                            .hasSize(injector.hasFailed("JobOutput.abortOutput") ? 1 : 0);
                    diagnostics.forEach(diagnostic -> assertHasMessage(
                            diagnostic.message(), injector.findInjectedFailure().orElseThrow()));
                });
            }
        }

        @Test
        void doesNotAbortWhileTheCommitIsRunning() throws IOException {
            List<String> outputCalls = new ArrayList<>();
            doAnswer(_ -> {
                        committer.abortJob();
                        runTasksNewestFirst();
                        return outputCalls.add("commitOutput ends");
                    })
                    .when(output)
                    .commitOutput(OUTPUTS);
            doAnswer(_ -> outputCalls.add("abortOutput starts")).when(output).abortOutput();

            committer.commitJob(OUTPUTS);
            runTasksNewestFirst();

            assertThat(outputCalls)
                    .as("abortJob is called during commitOutput, and executor has an idle thread")
                    .containsExactly("commitOutput ends", "abortOutput starts");
        }

        @Test
        void abortsIfTheCommitEndsBeforeExecuteReturns() {
            JobCommitter immediateCommitter = new PooledCommitter(output, Runnable::run, reporter);

            immediateCommitter.commitJob(OUTPUTS);
            immediateCommitter.abortJob();

            assertThat(getReportedEventTypes())
                    .as("executor may complete a task before execute returns")
                    .containsExactly(JobEventType.JOB_COMMIT_COMPLETED, JobEventType.JOB_ABORT_COMPLETED);
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(AppMaster.class, PooledCommitter.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidThreadCreation();
        }

        @Test
        void reportsTheMessageOfTheAbort_sExceptionEvenIfTheCommitThrewItToo() throws IOException {
            for (Throwable failure : createUnusualFailures()) {
                RecordingEventSink sink = new RecordingEventSink();
                doThrow(failure).when(output).commitOutput(OUTPUTS);
                doThrow(failure).when(output).abortOutput();
                JobCommitter failingCommitter =
                        new PooledCommitter(output, pendingTasks::add, new JobEventReporter(JOB, sink));
                failingCommitter.commitJob(OUTPUTS);
                failingCommitter.abortJob();
                runTasksNewestFirst();

                assertThat(sink.getEventTypes())
                        .as("Rule 9: the events reported after the commit and the abort throw %s", failure.getClass())
                        .containsExactlyInAnyOrder(
                                JobEventType.JOB_COMMIT_FAILED,
                                JobEventType.JOB_DIAGNOSTIC_UPDATE,
                                JobEventType.JOB_ABORT_COMPLETED)
                        .containsSubsequence(JobEventType.JOB_DIAGNOSTIC_UPDATE, JobEventType.JOB_ABORT_COMPLETED);
                assertHasMessage(
                        sink.getEventsOfType(JobEvent.DiagnosticUpdate.class)
                                .getFirst()
                                .message(),
                        failure);
            }
        }

        @Test
        void doesNotWaitForTheCommitOfAnotherCommitter() {
            Deque<Runnable> otherTasks = new ArrayDeque<>();
            new PooledCommitter(output, otherTasks::add, new JobEventReporter(new JobId(2), _ -> {}))
                    .commitJob(OUTPUTS);

            committer.abortJob();
            runTasksNewestFirst();

            assertThat(getReportedEventTypes())
                    .as("the events of an abort while only another job's commit is pending")
                    .containsExactly(JobEventType.JOB_ABORT_COMPLETED);
        }

        @Test
        void sharesNoFieldWithTheCommitWithoutSynchronization() {
            DataRaces.of(PooledCommitter.class)
                    .calledDuringTasks("abortJob")
                    .assertNone("abortJob runs on the dispatcher thread while the commit runs on the executor.");
        }

        @Test
        @ModelChecked
        void abortsOnceInEveryInterleavingWithTheCommit() {
            Interleavings.checkInvariant("Rule 9: an abort that races with the commit runs exactly once", 40, () -> {
                Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
                AtomicInteger outputCallCount = new AtomicInteger();
                sharedCommitter = new PooledCommitter(
                        new FakeJobOutput(outputCallCount::incrementAndGet),
                        tasks::add,
                        new JobEventReporter(JOB, _ -> {}));
                sharedCommitter.commitJob(OUTPUTS);

                Runnable commitTask = tasks.remove();
                Interleavings.runInParallel(commitTask::run, () -> sharedCommitter.abortJob());
                while (!tasks.isEmpty()) {
                    tasks.remove().run();
                }

                Interleavings.assertTrue(
                        outputCallCount.get() == 2,
                        "expected one commit and one abort, but the abort was lost or repeated");
            });
        }
    }
}
