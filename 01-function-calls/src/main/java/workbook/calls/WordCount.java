package workbook.calls;

import java.util.List;
import workbook.calls.api.MapReduce;
import workbook.kit.Todo;

/**
 * Exercise 1.1: the job that every module runs. The framework reads the input, sorts and shuffles the pairs, and writes
 * the output; these three functions define the computation. Stateless, because threads share one instance.
 */
public final class WordCount implements MapReduce {
    /**
     * Emits {@code (word, 1)} for each word in {@code text}. The only separators are space, tab, CR, LF and form feed.
     * Case and punctuation are preserved, and no word is empty.
     */
    @Override
    public void map(String text, Emitter out) {
        // TODO 1.1, step 1: Find each word, and call out.emit(word, 1). About 4 lines.
        throw new Todo("1.1", "emit each word with a count of 1");
    }

    /**
     * Returns the total number of occurrences of {@code word}. An element of {@code counts} can be a total that an
     * earlier call returned, and a total can exceed {@code Integer.MAX_VALUE}. {@code counts} is unmodifiable.
     */
    @Override
    public long reduce(String word, List<Long> counts) {
        // TODO 1.1, step 2: Combine all elements of counts into one total. About 5 lines.
        throw new Todo("1.1", "sum the counts");
    }

    /**
     * Returns the partition of {@code word}, from 0 to {@code reducerCount - 1}. Equal words get the same partition in
     * every process, and distinct words are distributed about evenly.
     */
    @Override
    public int getPartition(String word, int reducerCount) {
        // TODO 1.1, step 3: Compute the partition from the word's characters only. About 1 line.
        throw new Todo("1.1", "choose a reducer for the word");
    }
}
