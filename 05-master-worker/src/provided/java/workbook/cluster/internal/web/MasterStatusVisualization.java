package workbook.cluster.internal.web;

import static java.time.Duration.ofMillis;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.master.MasterState;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.RealTimeRun;
import workbook.kit.visualization.Visualization;
import workbook.kit.visualization.VisualizationParameter;
import workbook.kit.visualization.VisualizationRun;

/**
 * A read-only visualization of a running master. Each session polls the master's state twice a second and records the
 * changes, so there is no cost without a session.
 */
record MasterStatusVisualization(Duration timeout, Supplier<CompletableFuture<MasterState>> stateSupplier)
        implements Visualization {
    private static final Duration POLL_INTERVAL = ofMillis(500);
    private static final Duration JITTER_TOLERANCE = ofMillis(50);

    @Override
    public String getViewName() {
        return "cluster";
    }

    @Override
    public List<VisualizationParameter> getParameters() {
        return List.of();
    }

    @Override
    public VisualizationRun start(ParameterValues parameters, Consumer<TraceEvent> traceListener) {
        return new MasterStatePoller(traceListener);
    }

    /** Workers are displayed by address, so a new incarnation replaces an earlier one at the same address. */
    private static Map<String, MasterState.WorkerView> indexWorkersByAddress(MasterState state) {
        return state.workers().stream()
                .collect(Collectors.toMap(
                        worker -> worker.id().address().toString(),
                        worker -> worker,
                        (first, _) -> first,
                        LinkedHashMap::new));
    }

    private static String formatApps(MasterState state) {
        return Stream.concat(state.activeApps().stream(), state.completedApps().reversed().stream())
                .limit(10)
                .map(app -> app.name() + "\t" + app.state() + "\t" + MasterStateJson.countCores(app))
                .collect(Collectors.joining("\n"));
    }

    private record StateSnapshot(MasterState state, MonotonicTime time) {}

    private final class MasterStatePoller extends RealTimeRun {
        private final ClusterTraceRecorder recorder = new ClusterTraceRecorder(this::getTrace);
        private final Map<String, MonotonicTime> lastHeartbeatTimes = new HashMap<>();
        private CompletableFuture<StateSnapshot> pendingSnapshot = requestSnapshot();
        private MonotonicTime requestTime = MonotonicTime.START;
        private boolean isSnapshotUnprocessed = true;
        private Map<String, MasterState.WorkerView> workers = Map.of();
        private MasterState.Status status = MasterState.Status.ALIVE;
        private @Nullable String apps;

        MasterStatePoller(Consumer<TraceEvent> traceListener) {
            super(traceListener);
            recorder.recordMasterStarted(timeout);
        }

        /** Never blocks. A request that fails is repeated at the next poll interval. */
        @Override
        protected void pollForEvents() {
            if (!pendingSnapshot.isDone()) {
                return;
            }
            if (isSnapshotUnprocessed && !pendingSnapshot.isCompletedExceptionally()) {
                recordChanges(pendingSnapshot.join());
            }
            isSnapshotUnprocessed = clock.now().durationSince(requestTime).compareTo(POLL_INTERVAL) >= 0;
            if (isSnapshotUnprocessed) {
                requestTime = clock.now();
                pendingSnapshot = requestSnapshot();
            }
        }

        private CompletableFuture<StateSnapshot> requestSnapshot() {
            return stateSupplier.get().thenApply(masterState -> new StateSnapshot(masterState, clock.now()));
        }

        private void recordChanges(StateSnapshot snapshot) {
            MasterState state = snapshot.state();
            if (state.status() != status) {
                status = state.status();
                recorder.recordMasterStatus(status);
            }
            Map<String, MasterState.WorkerView> currentWorkers = indexWorkersByAddress(state);
            currentWorkers.forEach((name, worker) -> recordWorkerChanges(name, worker, workers.get(name)));
            currentWorkers.forEach((name, worker) -> recordHeartbeat(
                    name, snapshot.time().plus(worker.timeSinceHeartbeat().negated())));
            lastHeartbeatTimes.keySet().retainAll(currentWorkers.keySet());
            workers.keySet().stream()
                    .filter(name -> !currentWorkers.containsKey(name))
                    .forEach(name -> recorder.recordEvent(Trace.Kind.GAUGE, name, "is no longer listed", "gone"));
            workers = currentWorkers;
            String lines = formatApps(state);
            if (!lines.equals(apps)) {
                apps = lines;
                recorder.recordEvent(
                        Trace.Kind.GAUGE, ClusterProtocol.MASTER, "lists its applications", "apps", "lines", lines);
            }
        }

        private void recordWorkerChanges(
                String name, MasterState.WorkerView worker, MasterState.@Nullable WorkerView previous) {
            MasterState.WorkerView baseline = previous != null
                            && previous.id().equals(worker.id())
                            && previous.total().equals(worker.total())
                    ? previous
                    : null;
            if (baseline == null) {
                recorder.recordWorkerStarted(name, worker.total().cores());
            }
            if (baseline == null || baseline.state() != worker.state()) {
                recorder.recordWorkerState(name, worker.state());
            }
            int coreDelta = worker.used().cores()
                    - (baseline == null ? 0 : baseline.used().cores());
            if (coreDelta != 0) {
                recorder.recordCoreUsageChange(name, coreDelta);
            }
        }

        /** Ignores a difference up to {@code JITTER_TOLERANCE}, because reply latency shifts each computed time. */
        private void recordHeartbeat(String name, MonotonicTime heartbeatTime) {
            MonotonicTime previousTime = lastHeartbeatTimes.put(name, heartbeatTime);
            if (previousTime == null
                    || heartbeatTime.durationSince(previousTime).compareTo(JITTER_TOLERANCE) > 0) {
                String ageNanos =
                        String.valueOf(clock.now().durationSince(heartbeatTime).toNanos());
                recorder.recordEvent(Trace.Kind.GAUGE, name, "sent a heartbeat", "heard", "ago", ageNanos);
            }
        }
    }
}
