package workbook.machines.demo.web;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import workbook.kit.InvalidInputException;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceFormatter;
import workbook.kit.trace.TraceKeys;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.TaskEventType;

class SimulatedJobRunTest {
    private final List<TraceEvent> trace = new ArrayList<>();

    @Test
    void deliversEveryInjectedEventInOrder() {
        Map<String, List<Enum<?>>> types = Map.of(
                "job1", List.<Enum<?>>of(JobEventType.values()),
                "job1.s0.t0", List.<Enum<?>>of(TaskEventType.values()),
                "job1.s0.t0.a0", List.<Enum<?>>of(AttemptEventType.values()));
        types.forEach((machine, eventTypes) -> eventTypes.forEach(type -> {
            SimulatedJobRun job = startJob();
            job.getControls().get(0).effect().accept(machine + " " + type);
            runUntilSecond(120, job);

            assertThat(getTraceIds(Trace.Kind.DELIVER)).as("%s", type).isEqualTo(getTraceIds(Trace.Kind.SEND));
            assertThat(trace)
                    .map(TraceFormatter::formatSentence)
                    .contains("app-master: " + machine + " handles " + type);
        }));
    }

    @Test
    void rejectsAnEventWithUnknownMachineOrType() {
        Consumer<String> inject = startJob().getControls().get(0).effect();

        for (String target : List.of("", "job1", "job2 JOB_KILL", "job1 T_KILL")) {
            assertThatThrownBy(() -> inject.accept(target)).isInstanceOf(InvalidInputException.class);
        }
    }

    @Test
    void recordsIgnoredTransitionsOnlyInTheLiveDetail() {
        startJob();
        TraceEvent attempts = trace.stream()
                .filter(event -> event.findDetail("table").equals(Optional.of("attempt")))
                .findFirst()
                .orElseThrow();

        assertThat(attempts.details().get(TraceKeys.LIVE)).contains("KILL_CONTAINER_CLEANUP TA_DONE");
        assertThat(attempts.withoutDetail(TraceKeys.LIVE).toString())
                .contains("KILL_CONTAINER_CLEANUP TA_CONTAINER_CLEANED KILLED")
                .doesNotContain("KILL_CONTAINER_CLEANUP TA_DONE");
    }

    private SimulatedJobRun startJob() {
        trace.clear();
        SimulatedJobRun job = new SimulatedJobRun(2, 1, trace::add);
        runUntilSecond(9, job);
        return job;
    }

    private List<String> getTraceIds(Trace.Kind kind) {
        return trace.stream()
                .filter(event -> event.kind() == kind)
                .flatMap(event -> event.findDetail(TraceKeys.ID).stream())
                .toList();
    }

    private static void runUntilSecond(int second, SimulatedJobRun job) {
        boolean stepped = true;
        while (stepped) {
            stepped = job.runStep(MonotonicTime.START.plus(ofSeconds(second)));
        }
    }
}
