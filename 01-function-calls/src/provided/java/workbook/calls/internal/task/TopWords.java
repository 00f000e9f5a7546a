package workbook.calls.internal.task;

import java.io.IOException;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Keeps the {@link #MAX_WORDS} most frequent words, and breaks ties by sort order. Not thread-safe. */
final class TopWords implements CountSink {
    private static final int MAX_WORDS = 100;
    private static final Comparator<WordCountRecord> BY_COUNT_DESCENDING = Comparator.<WordCountRecord>comparingLong(
                    entry -> entry.count)
            .reversed()
            .thenComparing(Comparator.naturalOrder());

    private final PriorityQueue<WordCountRecord> minHeap = new PriorityQueue<>(BY_COUNT_DESCENDING.reversed());

    @Override
    public void addCount(byte[] word, long count) {
        if (minHeap.size() < MAX_WORDS || count >= minHeap.element().count) {
            minHeap.add(new WordCountRecord(word, count));
        }
        if (minHeap.size() > MAX_WORDS) {
            minHeap.remove();
        }
    }

    void writeInWordOrder(CountSink out) throws IOException {
        WordCountRecord.writeAll(minHeap.stream().sorted().toList(), out);
    }

    void writeInCountOrder(CountSink out) throws IOException {
        WordCountRecord.writeAll(minHeap.stream().sorted(BY_COUNT_DESCENDING).toList(), out);
    }
}
