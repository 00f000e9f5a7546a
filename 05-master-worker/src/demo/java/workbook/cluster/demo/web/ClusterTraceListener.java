package workbook.cluster.demo.web;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import workbook.calls.api.AttemptId;
import workbook.calls.api.Stage;
import workbook.calls.api.StageOperation;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.demo.WordJoin;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.lineage.PlannedStage;
import workbook.cluster.internal.simulation.ClusterListener;
import workbook.cluster.internal.web.ClusterTraceRecorder;
import workbook.cluster.master.MasterEvent;
import workbook.cluster.master.MasterState;
import workbook.cluster.worker.WorkerEvent;
import workbook.cluster.worker.WorkerSettings;
import workbook.kit.net.Address;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;
import workbook.machines.api.event.AttemptState;
import workbook.machines.api.event.JobState;

/** Converts cluster events into the trace events that the cluster view reads. Thread-safe. */
final class ClusterTraceListener implements ClusterListener {
    private final ClusterTraceRecorder recorder;
    private final Function<Address, String> nodeNames;
    private volatile String driver = Driver.NAME;

    ClusterTraceListener(ClusterTraceRecorder recorder, Function<Address, String> nodeNames) {
        this.recorder = recorder;
        this.nodeNames = nodeNames;
    }

    @Override
    public void onMasterStarted() {
        recorder.recordMasterStarted(ClusterController.WORKER_TIMEOUT);
    }

    @Override
    public void onWorkerStarted(WorkerSettings settings) {
        recorder.recordWorkerStarted(
                getNodeName(settings.id()), settings.resources().cores());
    }

    /** Attributes later driver events to {@code node}. */
    void onDriverStarted(String node) {
        driver = node;
    }

    @Override
    public void onMasterEvent(MasterEvent event) {
        switch (event) {
            case MasterEvent.WorkerRegistered registered ->
                recorder.recordWorkerState(getNodeName(registered.worker()), MasterState.WorkerState.ALIVE);
            case MasterEvent.WorkerRemoved removed ->
                recorder.recordWorkerState(getNodeName(removed.worker()), MasterState.WorkerState.DEAD);
            case MasterEvent.RecoveryStarted _ -> recorder.recordMasterStatus(MasterState.Status.RECOVERING);
            case MasterEvent.RecoveryFinished _ -> recorder.recordMasterStatus(MasterState.Status.ALIVE);
            default -> {}
        }
    }

    @Override
    public void onWorkerEvent(WorkerId worker, WorkerEvent event) {
        switch (event) {
            case WorkerEvent.ExecutorStarted started ->
                recorder.recordCoreUsageChange(
                        getNodeName(worker), started.executor().resources().cores());
            case WorkerEvent.ExecutorStopped stopped ->
                recorder.recordCoreUsageChange(
                        getNodeName(worker), -stopped.executor().resources().cores());
            case WorkerEvent.RegistrationLost _ ->
                recordNote(getNodeName(worker), "is unknown to the master, and registers again", "forgotten");
            default -> {}
        }
    }

    @Override
    public void onDriverEvent(DriverEvent event) {
        switch (event) {
            case DriverEvent.ActionPlanned plan -> recordStageGraph(plan.stages());
            case DriverEvent.StagesPlanned plan
            when plan.stages().getFirst().operation().equals(StageOperation.MAP) -> {
                String stages = plan.stages().stream()
                        .map(stage -> getStageName(stage) + " " + stage.taskCount())
                        .collect(Collectors.joining("\n"));
                recordNote(driver, "plans " + plan.stages().size() + " stages", "plan", "stages", stages);
            }
            case DriverEvent.AttemptLaunching launch -> {
                String worker = getNodeName(launch.executor().worker());
                recordAttemptTransition(launch.attempt(), "launches on " + worker, "UNASSIGNED", "RUNNING", worker);
            }
            case DriverEvent.ExecutorRemoved removed ->
                recordNote(
                        driver,
                        "removes the executor on "
                                + getNodeName(removed.executor().worker()),
                        "executor");
            case DriverEvent.StateChanged change when !change.from().equals(change.to()) -> recordTransition(change);
            case DriverEvent.JobFinished finished -> finished.failure().ifPresent(this::recordJobFailure);
            default -> {}
        }
    }

    /** Records the {@code lines} of the job's output. */
    void recordTopWords(List<String> lines) {
        recordNote(driver, "commits the top words", "words", "lines", String.join("\n", lines));
    }

    void recordJobFailure(Throwable cause) {
        recordNote(driver, "fails: " + cause.getMessage(), "job", TraceKeys.TO, "FAILED");
    }

    void recordNote(String node, String text, String topic, String... details) {
        recorder.recordEvent(Trace.Kind.NOTE, node, text, topic, details);
    }

    /** Records a plan with the {@code graph} detail that {@code stage-graph.js} parses. */
    private void recordStageGraph(List<PlannedStage> plan) {
        StringJoiner stages = new StringJoiner("\n");
        StringJoiner graph = new StringJoiner("\n");
        for (PlannedStage planned : plan) {
            int index = planned.stage().id().index();
            List<String> parents = WordJoin.findParentIndexes(planned, plan).stream()
                    .map(String::valueOf)
                    .toList();
            String role = parents.isEmpty() ? "map" : parents.size() == 1 ? "reduce" : "join";
            stages.add("s" + index + " " + planned.stage().taskCount());
            graph.add(String.join(",", parents) + "\ts" + index + ": " + role);
        }
        String text = "plans " + plan.size() + " stages";
        recordNote(driver, text, "plan", "stages", stages.toString(), "graph", graph.toString());
    }

    private void recordTransition(DriverEvent.StateChanged change) {
        String from = change.from().name();
        String state = change.to().name();
        if (change.id() instanceof AttemptId attempt && change.to() instanceof AttemptState to) {
            switch (to) {
                case SUCCEEDED -> recordAttemptTransition(attempt, "has succeeded", from, state, "");
                case FAILED -> recordAttemptTransition(attempt, "has failed", from, state, "");
                case KILLED -> {
                    String text = change.from() == AttemptState.SUCCEEDED ? "has lost its output" : "is killed";
                    recordAttemptTransition(attempt, text, from, state, "");
                }
                default -> {}
            }
        } else if (change.to() instanceof JobState job && job != JobState.INITED) {
            recorder.recordEvent(
                    Trace.Kind.TRANSITION, driver, "changes the job state to " + state, "job", TraceKeys.TO, state);
        }
    }

    private void recordAttemptTransition(AttemptId attempt, String text, String from, String state, String worker) {
        String[] details = {
            ClusterTraceRecorder.TOPIC_KEY,
            "attempt",
            "stage",
            String.valueOf(attempt.task().stage().index()),
            "task",
            String.valueOf(attempt.task().index()),
            "worker",
            worker,
            TraceKeys.FROM,
            from,
            TraceKeys.TO,
            state
        };
        recorder.traceByNode().apply(driver).recordEvent(Trace.Kind.TRANSITION, attempt.toString(), text, details);
    }

    private String getNodeName(WorkerId worker) {
        return nodeNames.apply(worker.address());
    }

    private static String getStageName(Stage stage) {
        return stage.operation().equals(StageOperation.MAP)
                ? "map"
                : stage.operation().steps().getFirst();
    }
}
