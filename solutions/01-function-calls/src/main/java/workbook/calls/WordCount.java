package workbook.calls;

import java.util.List;
import java.util.StringTokenizer;
import workbook.calls.api.MapReduce;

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
        // @todo map 1 emit each word with a count of 1
        // @say Find each word, and call out.emit(word, 1).
        StringTokenizer words = new StringTokenizer(text, " \t\r\n\f");
        while (words.hasMoreTokens()) {
            out.emit(words.nextToken(), 1);
        }
        // @end
    }

    /**
     * Returns the total number of occurrences of {@code word}. An element of {@code counts} can be a total that an
     * earlier call returned, and a total can exceed {@code Integer.MAX_VALUE}. {@code counts} is unmodifiable.
     */
    @Override
    public long reduce(String word, List<Long> counts) {
        // @todo reduce 2 sum the counts
        // @say Combine all elements of counts into one total.
        long total = 0;
        for (long count : counts) {
            total += count;
        }
        return total;
        // @end
    }

    /**
     * Returns the partition of {@code word}, from 0 to {@code reducerCount - 1}. Equal words get the same partition in
     * every process, and distinct words are distributed about evenly.
     */
    @Override
    public int getPartition(String word, int reducerCount) {
        // @todo partition 3 choose a reducer for the word
        // @say Compute the partition from the word's characters only.
        return Math.floorMod(word.hashCode(), reducerCount);
        // @end
    }
}
