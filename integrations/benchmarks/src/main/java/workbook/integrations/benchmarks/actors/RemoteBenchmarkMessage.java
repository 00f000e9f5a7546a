package workbook.integrations.benchmarks.actors;

/** The messages of the remote benchmarks, on both engines. */
public sealed interface RemoteBenchmarkMessage {
    /** Has the size of a worker's heartbeat. The receiver replies with an {@link Ack} if {@code confirm} is set. */
    record Heartbeat(String worker, long sequence, boolean confirm) implements RemoteBenchmarkMessage {}

    /** Reports how many heartbeats arrived in order, or -1 if one was missing or out of order. */
    record Ack(long count) implements RemoteBenchmarkMessage {}
}
