package workbook.calls.api;

import java.util.List;
import java.util.stream.IntStream;

/** Tasks that run the same operation on different data. Each reads output of every task in the previous stage. */
public record Stage(StageId id, StageOperation operation, int taskCount) {
    public List<TaskId> getTaskIds() {
        return IntStream.range(0, taskCount).mapToObj(id::getTaskId).toList();
    }
}
