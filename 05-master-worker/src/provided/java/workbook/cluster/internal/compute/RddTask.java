package workbook.cluster.internal.compute;

import java.util.List;

/**
 * A task of an application. It contains no code, only the names of files among the task's input blocks.
 *
 * @param partition the partition that the task computes
 * @param codeFile the serialized {@link StageCode}
 * @param broadcastFiles the broadcast values that the code refers to
 */
public record RddTask(PartitionId partition, String codeFile, List<String> broadcastFiles, List<Binding> bindings) {
    /** The file with the application's classes, which is an input of every task. */
    public static final String ARCHIVE_FILE = "classes";

    /**
     * The {@code files} from which a task reads {@code partition}, in order.
     *
     * @param cached whether they are a cached copy of its records, rather than the input of its step
     */
    public record Binding(PartitionId partition, boolean cached, List<String> files) {}
}
