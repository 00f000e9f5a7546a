package workbook.calls.internal.wiring;

import java.util.List;
import java.util.concurrent.ThreadFactory;
import workbook.calls.BlockingTaskTracker;
import workbook.calls.DirectJobTracker;
import workbook.calls.SlotPool;
import workbook.calls.ThreadedTaskTracker;
import workbook.calls.WordCount;
import workbook.calls.api.Committer;
import workbook.calls.api.MapReduce;
import workbook.calls.spi.JobTracker;
import workbook.calls.spi.TaskNode;
import workbook.calls.spi.TaskTracker;

/** Instantiates the exercise classes. Other provided code and later modules use only their interfaces. */
public final class CallsComponentFactory {
    private CallsComponentFactory() {}

    public static MapReduce createWordCount() {
        return new WordCount();
    }

    public static TaskTracker createBlockingTracker(TaskNode node) {
        return new BlockingTaskTracker(node);
    }

    public static TaskTracker createThreadedTracker(TaskNode node, int slotCount, ThreadFactory threadFactory) {
        return new ThreadedTaskTracker(new BlockingTaskTracker(node), new SlotPool(slotCount), threadFactory);
    }

    public static JobTracker createJobTracker(TaskTracker tracker, Committer committer, List<String> jobFiles) {
        return new DirectJobTracker(tracker, committer, jobFiles);
    }
}
