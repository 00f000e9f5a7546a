package workbook.cluster.tutorial;

/** The messages between the tutorial master and its workers. Replies go to the sender. */
public sealed interface TutorialMessage {
    /** Registers a worker, and counts as a heartbeat. A repeated one replaces {@code cores} and {@code memoryMiB}. */
    record RegisterWorker(String id, int cores, int memoryMiB) implements TutorialMessage {}

    /** The reply to every {@link RegisterWorker}. */
    record RegisteredWorker() implements TutorialMessage {}

    record Heartbeat(String id) implements TutorialMessage {}

    /** The reply to a {@link Heartbeat} from an unknown worker, which must register again. */
    record ReconnectWorker() implements TutorialMessage {}

    record CheckTimeouts() implements TutorialMessage {}

    record CountWorkers() implements TutorialMessage {}

    /** The reply to {@link CountWorkers}: the number of alive workers and their total resources. */
    record WorkerSummary(int workerCount, int cores, int memoryMiB) implements TutorialMessage {}
}
