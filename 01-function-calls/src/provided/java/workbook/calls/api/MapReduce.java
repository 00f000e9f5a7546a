package workbook.calls.api;

import java.util.List;

/** The three functions that define a job. Implementations must be thread-safe. */
public interface MapReduce {
    /** Collects the pairs that {@link #map} produces. */
    @FunctionalInterface
    interface Emitter {
        void emit(String word, long count);
    }

    /** Emits the pairs of {@code text}, which can contain many lines and never begins or ends inside a word. */
    void map(String text, Emitter out);

    /** Reduces {@code counts} to one value. It is also the combiner, so {@code counts} can contain its own results. */
    long reduce(String word, List<Long> counts);

    /** Returns the index of the reducer for {@code word}, from 0 to {@code reducerCount - 1}. */
    int getPartition(String word, int reducerCount);
}
