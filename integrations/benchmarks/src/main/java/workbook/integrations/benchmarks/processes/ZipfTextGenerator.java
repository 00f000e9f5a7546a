package workbook.integrations.benchmarks.processes;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Generates deterministic text with the statistics of natural language. A word's frequency is inversely proportional to
 * its rank (Zipf's law), rarer words are longer, and some have accents. Capitalization and punctuation create
 * additional distinct words. Not thread-safe.
 */
final class ZipfTextGenerator {
    private static final int VOCABULARY_SIZE = 100_000;
    private static final int WORDS_PER_SENTENCE = 20;
    private static final int LETTERS_PER_ACCENT = 300;
    private static final String ACCENTS = "éèüöñçłš";

    /** Each letter occurs with approximately its frequency in English. */
    private static final String LETTERS =
            "eeeeeeeeeeeetttttttttaaaaaaaaooooooooiiiiiiinnnnnnnssssssrrrrrrhhhhhllllddddcccuuummmffppggwwyybvkxjqz";

    private final Random random = new Random(1);
    private final List<String> wordsByRank;
    private final double[] cumulativeWeights = new double[VOCABULARY_SIZE];
    private boolean startsSentence = true;

    ZipfTextGenerator() {
        Set<String> words = new LinkedHashSet<>();
        while (words.size() < VOCABULARY_SIZE) {
            words.add(generateWord(words.size() + 1));
        }
        wordsByRank = List.copyOf(words);
        Arrays.setAll(cumulativeWeights, index -> 1.0 / (index + 1));
        for (int index = 1; index < VOCABULARY_SIZE; index++) {
            cumulativeWeights[index] += cumulativeWeights[index - 1];
        }
    }

    String nextWord() {
        int found =
                Arrays.binarySearch(cumulativeWeights, random.nextDouble() * cumulativeWeights[VOCABULARY_SIZE - 1]);
        String word = wordsByRank.get(found < 0 ? -found - 1 : found);
        if (startsSentence) {
            word = Character.toUpperCase(word.charAt(0)) + word.substring(1);
        }
        int punctuation = random.nextInt(WORDS_PER_SENTENCE);
        startsSentence = punctuation == 0;
        return switch (punctuation) {
            case 0 -> word + ".";
            case 1 -> word + ",";
            default -> word;
        };
    }

    private String generateWord(int rank) {
        int length = 2 + (int) (StrictMath.log(rank + 1) * (0.25 + 0.75 * random.nextDouble()));
        StringBuilder word = new StringBuilder();
        while (word.length() < length) {
            String alphabet = random.nextInt(LETTERS_PER_ACCENT) == 0 ? ACCENTS : LETTERS;
            word.append(alphabet.charAt(random.nextInt(alphabet.length())));
        }
        return word.toString();
    }
}
