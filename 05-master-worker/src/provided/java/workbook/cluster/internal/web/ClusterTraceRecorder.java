package workbook.cluster.internal.web;

import java.time.Duration;
import java.util.function.Function;
import java.util.stream.Stream;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.master.MasterState;
import workbook.kit.Plural;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;

/** Records cluster membership as trace events, with the details that the cluster view reads. Thread-safe. */
public record ClusterTraceRecorder(Function<String, Trace> traceByNode) {
    /** The detail key that marks an event for the cluster view. Its value is the event's topic. */
    public static final String TOPIC_KEY = "about";

    public void recordEvent(Trace.Kind kind, String node, String text, String topic, String... details) {
        String[] allDetails =
                Stream.concat(Stream.of(TOPIC_KEY, topic), Stream.of(details)).toArray(String[]::new);
        traceByNode.apply(node).recordEvent(kind, node, text, allDetails);
    }

    public void recordMasterStarted(Duration timeout) {
        String timeoutNanos = String.valueOf(timeout.toNanos());
        recordEvent(Trace.Kind.NOTE, ClusterProtocol.MASTER, "is up", "master", "timeout", timeoutNanos);
    }

    public void recordMasterStatus(MasterState.Status status) {
        String text = switch (status) {
            case STANDBY -> "is in standby";
            case RECOVERING -> "is recovering";
            case ALIVE -> "has recovered";
        };
        recordEvent(Trace.Kind.TRANSITION, ClusterProtocol.MASTER, text, "status", TraceKeys.TO, status.name());
    }

    public void recordWorkerStarted(String name, int cores) {
        recordEvent(Trace.Kind.NOTE, name, "is up", "worker", "cores", String.valueOf(cores));
    }

    /** Records the {@code state} that the master has for {@code worker}. */
    public void recordWorkerState(String worker, MasterState.WorkerState state) {
        String verb = switch (state) {
            case ALIVE -> "registers ";
            case UNKNOWN -> "waits for ";
            case DEAD -> "removes ";
        };
        recordEvent(
                Trace.Kind.TRANSITION,
                ClusterProtocol.MASTER,
                verb + worker,
                "member",
                "worker",
                worker,
                TraceKeys.TO,
                state.name());
    }

    /** Records an allocation of {@code cores}, or a release if the value is negative. */
    public void recordCoreUsageChange(String worker, int cores) {
        String text = (cores > 0 ? "allocates " : "releases ") + Plural.of(Math.abs(cores), "core");
        recordEvent(Trace.Kind.NOTE, worker, text, "cores", "change", String.valueOf(cores));
    }
}
