package workbook.dispatch.demo;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import workbook.calls.api.AttemptId;
import workbook.calls.demo.Workload;
import workbook.calls.spi.TaskNode;
import workbook.kit.trace.Trace;

/** A node whose operations return immediately, and which records the calling threads. Thread-safe. */
final class ThreadRecordingNode implements TaskNode {
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    private ThreadRecordingNode() {}

    /**
     * Returns the number of distinct threads that call the node while {@code implementation} runs {@code taskCount}
     * tasks.
     */
    static int countThreads(TrackerImplementation implementation, int taskCount) throws InterruptedException {
        ThreadRecordingNode node = new ThreadRecordingNode();
        implementation.createTracker(node, Trace.OFF).runAll(Workload.createAssignments(taskCount));
        return node.threads.size();
    }

    @Override
    public void downloadFile(AttemptId attempt, String file) {
        threads.add(Thread.currentThread());
    }

    @Override
    public void launchAttempt(AttemptId attempt) {
        threads.add(Thread.currentThread());
    }

    @Override
    public void cleanUpAttempt(AttemptId attempt) {
        threads.add(Thread.currentThread());
    }
}
