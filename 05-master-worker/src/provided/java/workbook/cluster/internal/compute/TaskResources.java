package workbook.cluster.internal.compute;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import workbook.calls.internal.task.RecordReader;
import workbook.calls.internal.task.SortedRuns;
import workbook.cluster.internal.transfer.TempFileGroup;

/** A task's memory, spill files and open streams. {@link #close} closes the streams. Confined to the task's thread. */
final class TaskResources implements Closeable {
    private final BlockCodec codec;
    private final TempFileGroup spillFiles;
    private final TaskMemory memory;
    private final List<Closeable> streams = new ArrayList<>();
    private int spillCount;

    TaskResources(BlockCodec codec, TempFileGroup spillFiles, long memoryBytes) {
        this.codec = codec;
        this.spillFiles = spillFiles;
        this.memory = new TaskMemory(memoryBytes);
    }

    BlockCodec getCodec() {
        return codec;
    }

    TaskMemory getMemory() {
        return memory;
    }

    /** Returns {@code stream}, and closes it when the task ends, because a function may stop reading early. */
    <S extends Closeable> S registerStream(S stream) {
        streams.add(stream);
        return stream;
    }

    /** Returns a store of spill files, which contain the result of {@code encode} for each record. */
    <T, S> SortedRuns.Store<T> createSpillStore(Function<T, S> encode, Function<S, T> decode) {
        return records -> {
            String file = "spill-" + spillCount++;
            long length;
            try (OutputStream out = spillFiles.createFile(file)) {
                length = codec.writeRecords(new ReaderIterator<>(records, encode), out);
            }
            return new SortedRuns.StoredRun<>(() -> openSpill(file, length, decode), length);
        };
    }

    private <T, S> RecordReader<T> openSpill(String file, long length, Function<S, T> decode) throws IOException {
        Iterator<S> stored = registerStream(codec.readRecords(spillFiles.openFile(file), length));
        return () -> stored.hasNext() ? decode.apply(stored.next()) : null;
    }

    @Override
    public void close() throws IOException {
        for (Closeable stream : streams) {
            stream.close();
        }
    }
}
