package workbook.calls.internal.task;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import workbook.calls.api.MapReduce;
import workbook.calls.api.StageOperation;

/**
 * The computation of every task. It runs on the calling thread, is deterministic, and closes only the streams that it
 * opens. An interrupt causes an {@link IOException}. Thread-safe.
 */
public final class TaskBody {
    private final MapReduce functions;

    public TaskBody(MapReduce functions) {
        this.functions = functions;
    }

    /**
     * Runs {@link StageOperation#MAP}: reads {@code bytes}, and writes one sorted run per reducer to {@code out}.
     *
     * @throws InputSplitException if the input is invalid, so that a retry would fail too
     */
    public PartitionIndex runMap(InputSplit split, InputStream bytes, int reducerCount, OutputStream out)
            throws IOException {
        Combiner combiner = new Combiner(functions, reducerCount);
        SplitReader.readSplit(split, bytes, text -> {
            functions.map(text, combiner);
            combiner.combineBatch();
        });
        OutputBuffer buffer = new OutputBuffer(out);
        PartitionIndex index = combiner.writeTo(buffer);
        buffer.flush();
        return index;
    }

    /**
     * Runs any other {@code operation} on {@code runs}, one per task of the previous stage, and writes one partition.
     */
    public PartitionIndex runMerge(StageOperation operation, List<SortedRunSource> runs, OutputStream out)
            throws IOException {
        OutputBuffer buffer = new OutputBuffer(out);
        if (operation.equals(StageOperation.REDUCE)) {
            InMemorySortedRuns.mergeRuns(runs, functions, createLineWriter(buffer));
        } else if (operation.equals(StageOperation.REDUCE_TO_TOP)) {
            SortedRunWriter.writeRun(findTopWords(runs)::writeInWordOrder, buffer);
        } else if (operation.equals(StageOperation.RANK)) {
            findTopWords(runs).writeInCountOrder(createLineWriter(buffer));
        } else {
            throw new IllegalArgumentException("no built-in task merges runs with the steps " + operation);
        }
        buffer.flush();
        return new PartitionIndex(List.of(buffer.getPosition()));
    }

    private TopWords findTopWords(List<SortedRunSource> runs) throws IOException {
        TopWords top = new TopWords();
        InMemorySortedRuns.mergeRuns(runs, functions, top);
        return top;
    }

    private static CountSink createLineWriter(OutputBuffer out) {
        return (word, count) -> {
            out.write(word);
            out.write('\t');
            out.write(Long.toString(count).getBytes(StandardCharsets.US_ASCII));
            out.write('\n');
        };
    }
}
