package workbook.calls.api;

import java.util.List;

/** The operation of a stage's tasks: the steps between two shuffles, pipelined into one pass over the data. */
public record StageOperation(List<String> steps) {
    /** Reads a split, and writes one sorted run per reducer. */
    public static final StageOperation MAP = new StageOperation(List.of("read", "map"));

    /** Merges sorted runs into a part file. */
    public static final StageOperation REDUCE = new StageOperation(List.of("reduce", "write"));

    /** Merges sorted runs into one sorted run of their most frequent words. */
    public static final StageOperation REDUCE_TO_TOP = new StageOperation(List.of("reduce", "keep-top"));

    /** Merges sorted runs into a part file of their most frequent words, in descending order of count. */
    public static final StageOperation RANK = new StageOperation(List.of("rank", "write"));

    public StageOperation {
        steps = List.copyOf(steps);
    }

    @Override
    public String toString() {
        return String.join(", ", steps);
    }
}
