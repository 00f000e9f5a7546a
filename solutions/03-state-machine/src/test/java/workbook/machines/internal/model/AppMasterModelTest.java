package workbook.machines.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import workbook.calls.api.JobId;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandler;
import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.EventSink;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.machines.api.event.AttemptEvent;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.CommitterEvent;
import workbook.machines.api.event.ContainerEvent;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.JobReport;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.api.event.TaskEventType;

/** Alters the machines' events, to show that the model checker detects each kind of violation. */
class AppMasterModelTest {
    private static String findFailureWithReplacedEvent(
            Enum<?> type, InjectedFault fault, Function<Event<?>, List<Event<?>>> replacement) {
        UnaryOperator<EventSink> sinkDecorator = sink -> event ->
                (event.type() == type ? replacement.apply(event) : List.<Event<?>>of(event)).forEach(sink::post);
        return AppMasterModel.exploreStates(
                        List.of(1, 1), Set.of(fault), 20_000, sinkDecorator, DispatchComponentFactory::createRegistry)
                .violation()
                .orElseThrow()
                .toString();
    }

    @Test
    void findsAnInvalidEventAndPrintsItsTrace() {
        assertThat(findFailureWithReplacedEvent(
                        TaskEventType.T_SCHEDULE, InjectedFault.KILL, event -> List.of(event, event)))
                .contains("Rule 2", "job1.s0.t0: Invalid event T_SCHEDULE at SCHEDULED")
                .endsWith("4.   job1.s0.t0 receives T_SCHEDULE");
    }

    @Test
    void countsTheSameStatesWithARegistryThatLogsEveryEvent() {
        class LoggingRegistry implements EventHandlerRegistry {
            private final EventHandlerRegistry delegate = DispatchComponentFactory.createRegistry();
            private final List<Event<?>> eventLog = new ArrayList<>();

            @Override
            public void register(Class<? extends Enum<?>> eventTypeClass, EventHandler<Event<?>> handler) {
                delegate.register(eventTypeClass, handler);
            }

            @Override
            public void handle(Event<?> event) {
                eventLog.add(event);
                delegate.handle(eventLog.getLast());
            }
        }
        Set<InjectedFault> faults = Set.of(InjectedFault.SPECULATION);

        assertThat(AppMasterModel.exploreStates(List.of(1, 1), faults, 50_000, sink -> sink, LoggingRegistry::new))
                .isEqualTo(AppMasterModel.exploreStates(List.of(1, 1), faults, 50_000));
    }

    /** Returns a sink that machines share, and whose event log is therefore part of their hashed state. */
    private static EventSink addEventLog(EventSink sink) {
        List<Event<?>> eventLog = new ArrayList<>();
        return event -> {
            eventLog.add(event);
            sink.post(eventLog.getLast());
        };
    }

    @Test
    void acceptsMachinesWhoseEventLogExceedsTheStateLimit() {
        var result = AppMasterModel.exploreStates(
                List.of(1, 1),
                Set.of(InjectedFault.SPECULATION),
                500,
                AppMasterModelTest::addEventLog,
                DispatchComponentFactory::createRegistry);

        assertThat(result.exhaustive()).isFalse();
        assertThat(result.violation()).isEmpty();
    }

    @Test
    void findsALateViolationBeyondTheStateLimit() {
        UnaryOperator<EventSink> dropHolds = sink -> addEventLog(event -> {
            if (!(event instanceof ContainerEvent.HoldStage)) {
                sink.post(event);
            }
        });

        var result = AppMasterModel.exploreStates(
                List.of(1, 1),
                Set.of(InjectedFault.LOST_OUTPUT),
                1,
                dropHolds,
                DispatchComponentFactory::createRegistry);

        assertThat(result.violation().orElseThrow().message()).contains("Rule 8");
    }

    @Test
    void reportsATaskThatCreatesAttemptsForever() {
        UnaryOperator<EventSink> killEveryAttempt = sink -> event -> sink.post(
                event instanceof ContainerEvent.RequestContainer request
                        ? new AttemptEvent.SimpleEvent(request.attempt(), AttemptEventType.TA_CONTAINER_CLEANED)
                        : event);

        assertThat(AppMasterModel.exploreStates(
                                List.of(1), Set.of(), 50, killEveryAttempt, DispatchComponentFactory::createRegistry)
                        .violation()
                        .orElseThrow()
                        .message())
                .contains("Expected every run to end", "job1.s0.t0 receives T_ATTEMPT_KILLED");
    }

    @Test
    void findsTwoPermits() {
        Function<Event<?>, List<Event<?>>> grantAll =
                event -> List.of(new ContainerEvent.PermitCommit(((TaskEvent.TaskAttemptEvent) event).attempt()));

        assertThat(findFailureWithReplacedEvent(
                        TaskEventType.T_ATTEMPT_COMMIT_PENDING, InjectedFault.SPECULATION, grantAll))
                .contains("Rule 6");
    }

    @Test
    void findsAWaitThatNeverEnds() {
        assertThat(findFailureWithReplacedEvent(
                        ContainerEvent.Type.CONTAINER_REMOTE_CLEANUP, InjectedFault.KILL, event -> List.of()))
                .contains("Rule 7", "the user kills the job");
    }

    @Test
    void findsAStageThatStartsEarly() {
        assertThat(findFailureWithReplacedEvent(
                        ContainerEvent.Type.STAGE_OPEN,
                        InjectedFault.KILL,
                        event -> List.of(new ContainerEvent.OpenStage(1, List.of()))))
                .contains("without its input");
    }

    @Test
    void findsALaunchAfterTheCommit() {
        assertThat(findFailureWithReplacedEvent(
                        ContainerEvent.Type.STAGE_HOLD, InjectedFault.LOST_OUTPUT, event -> List.of()))
                .contains("launched after the job began to commit");
    }

    @Test
    void findsASecondCommitAndAPartialOne() {
        Enum<?> commit = CommitterEvent.Type.JOB_COMMIT;

        assertThat(findFailureWithReplacedEvent(commit, InjectedFault.KILL, event -> List.of(event, event)))
                .contains("commits twice");
        assertThat(findFailureWithReplacedEvent(
                        commit, InjectedFault.KILL, event -> List.of(new CommitterEvent.CommitJob(List.of()))))
                .contains("partial output");
    }

    @Test
    void findsASecondReportAndAnEarlyOne() {
        Event<?> aborted = new JobEvent.SimpleEvent(new JobId(1), JobEventType.JOB_ABORT_COMPLETED);

        assertThat(findFailureWithReplacedEvent(
                        JobReport.Type.JOB_FINISHED, InjectedFault.KILL, event -> List.of(event, event)))
                .contains("expected exactly one");
        assertThat(findFailureWithReplacedEvent(
                        CommitterEvent.Type.JOB_ABORT, InjectedFault.KILL, event -> List.of(aborted)))
                .contains("before its commit or abort completes");
    }
}
