package workbook.calls;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Modifier;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.Checksum;
import net.jqwik.api.Arbitraries;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.calls.api.MapReduce;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.PropertyCheck;
import workbook.testkit.Reachability;
import workbook.testkit.SeededValues;
import workbook.testkit.Step;

@Exercise
@Tag("01")
@Tag("1.1")
class WordCountTest {
    private final MapReduce job = new WordCount();

    @Nested
    @Step(number = 1, title = "Split text into words")
    class Mapping {
        @Test
        void emitsEachWordWithACountOfOne() {
            List<String> pairs = new ArrayList<>();
            job.map("to be or not to be", (word, count) -> pairs.add(word + "=" + count));

            assertThat(pairs)
                    .as("map emits one pair each time that a word occurs")
                    .containsExactlyInAnyOrder("to=1", "be=1", "or=1", "not=1", "to=1", "be=1");
        }

        @Test
        void splitsAtEachOfTheFiveSeparators() {
            assertThat(mapToWords("a b\tc\rd\ne\ff"))
                    .as("Space, tab, CR, LF and form feed all separate words")
                    .containsExactlyInAnyOrder("a", "b", "c", "d", "e", "f");
        }

        @Test
        void emitsNoEmptyWord() {
            assertThat(mapToWords("  two  words\r\n"))
                    .as("Separators at the start, at the end or in a row make no empty word")
                    .containsExactlyInAnyOrder("two", "words");
            assertThat(mapToWords(""))
                    .as("An empty text has no empty word in it")
                    .isEmpty();
            assertThat(mapToWords(" \n"))
                    .as("A blank text has no empty word in it")
                    .isEmpty();
        }

        @Test
        void keepsCaseAndPunctuation() {
            assertThat(mapToWords("The the, it's café 你好"))
                    .as("A word is emitted exactly as it is written")
                    .containsExactlyInAnyOrder("The", "the,", "it's", "café", "你好");
        }

        @Test
        void splitsAtNoOtherWhitespace() {
            assertThat(mapToWords("\u000Ba\u000Bb c\u00A0d e\u3000f\u3000"))
                    .as("Only the five separators end a word. The pattern \\s, trim() and isWhitespace() also match"
                            + " others, such as the vertical tab")
                    .containsExactlyInAnyOrder("\u000Ba\u000Bb", "c\u00A0d", "e\u3000f\u3000");
        }

        @Test
        void tokenizesArbitraryText() {
            var words =
                    Arbitraries.strings().withChars("abZ9-é字").ofMinLength(1).ofMaxLength(6);
            PropertyCheck.checkForAll(
                    30,
                    words.list().ofMaxSize(8),
                    expectedWords -> assertThat(mapToWords(String.join("\r\n ", expectedWords)))
                            .as("map emits exactly the words of the text")
                            .containsExactlyInAnyOrderElementsOf(expectedWords));
        }

        @Test
        void preservesEveryCharacterThatIsNotASeparator() {
            IntStream.concat(
                            IntStream.rangeClosed(0, 0x320),
                            IntStream.of(
                                    0x1680, 0x2003, 0x200B, 0x2019, 0x2028, 0x2029, 0xFB01, 0xFEFF, 0x10020, 0x1F600))
                    .filter(codePoint -> " \t\r\n\f".indexOf(codePoint) < 0)
                    .forEach(codePoint -> {
                        String character = Character.toString(codePoint);
                        String word = "e" + character + "e";
                        assertThat(mapToWords(character + " " + word + " " + character))
                                .as("U+%04X is not a separator, so it is part of a word", codePoint)
                                .containsExactlyInAnyOrder(character, word, character);
                    });
        }

        @Test
        void emitsEveryWordOfALongText() {
            SeededValues.checkSizes("the length", 1, 70_000, length -> {
                String longWord = "x".repeat(length);
                int[] pairCount = new int[1];
                job.map("a ".repeat(length), (_, _) -> pairCount[0]++);

                assertThat(pairCount[0])
                        .as("map emits one pair for each of the repeated words")
                        .isEqualTo(length);
                assertThat(mapToWords(longWord).equals(List.of(longWord)))
                        .as("A word of any length is emitted whole")
                        .isTrue();
            });
        }

        @Test
        void keepsHyphensAndRepeatsAcrossLines() {
            assertThat(mapToWords("a-\nb\n\n\na-\r\n\f\f\t\tb"))
                    .as("A line break only separates words, and map continues after an empty line")
                    .containsExactlyInAnyOrder("a-", "b", "a-", "b");
        }

        private List<String> mapToWords(String text) {
            List<String> words = new ArrayList<>();
            job.map(text, (word, count) -> words.add(word));
            return words;
        }
    }

    @Nested
    @Step(number = 2, title = "Add up the counts")
    class Reducing {
        @Test
        void sumsCountsOfOne() {
            assertThat(job.reduce("be", List.of(1L, 1L, 1L)))
                    .as("A word that was emitted three times")
                    .isEqualTo(3);
            assertThat(job.reduce("or", List.of(1L)))
                    .as("A word that was emitted once")
                    .isEqualTo(1);
        }

        @Test
        void sumsPartialTotals() {
            assertThat(job.reduce("be", List.of(40L, 2L)))
                    .as("Rule 1: each map task reduces its own pairs first, so a count may be more than 1")
                    .isEqualTo(42);
        }

        @Test
        void sumsBeyondIntRange() {
            assertThat(job.reduce("the", List.of(2_000_000_000L, 3_000_000_000L)))
                    .as("A total may not fit in an int")
                    .isEqualTo(5_000_000_000L);
        }

        @Test
        void sumsLargeCountsExactly() {
            for (long count : List.of(0L, (long) Integer.MAX_VALUE, (1L << 53) + 2, Long.MAX_VALUE - 1)) {
                assertThat(job.reduce("the", List.of(count, 1L)))
                        .as("The total of %d and 1 is exact", count)
                        .isEqualTo(count + 1);
                assertThat(job.reduce("the", List.of(1L, 0L, count)))
                        .as("The total of 1, 0 and %d is exact", count)
                        .isEqualTo(count + 1);
            }
        }

        @Test
        void sumsAnyNumberOfCounts() {
            SeededValues.checkSizes(
                    "counts.size()",
                    1,
                    70_000,
                    size -> assertThat(job.reduce("the", Collections.nCopies(size, 3L)))
                            .as("Rule 1: the total of %d counts of 3, regardless of earlier calls", size)
                            .isEqualTo(3L * size));
        }
    }

    @Nested
    @Step(number = 3, title = "Choose a reducer")
    class Partitioning {
        @Test
        void sendsEveryWordToTheOnlyReducer() {
            assertThat(job.getPartition("word", 1))
                    .as("Partitions are numbered from 0")
                    .isZero();
        }

        @Test
        void handlesNegativeHashCode() {
            assertInRange("dispatcher", "has a negative hash code");
            assertInRange("tracker", "has a negative hash code");
        }

        @Test
        void handlesMinValueHashCode() {
            assertInRange("polygenelubricants", "hashes to Integer.MIN_VALUE, which has no positive counterpart");
        }

        @Test
        void sendsEqualWordsToTheSameReducer() {
            MapReduce otherMapTask = new WordCount();
            for (int i = 0; i < 50; i++) {
                job.getPartition("seen by one task only " + i, 7);
                assertThat(otherMapTask.getPartition("word" + i, 7))
                        .as("Rule 1: separate map tasks must choose the same reducer for 'word%d'", i)
                        .isEqualTo(job.getPartition("word" + i, 7));
            }
        }

        @Test
        void distributesWordsOverAllReducers() {
            for (int reducers : new int[] {2, 5, 16}) {
                int[] load = new int[reducers];
                for (int i = 0; i < 200 * reducers; i++) {
                    load[job.getPartition("word" + i, reducers)]++;
                }
                for (int reducer = 0; reducer < reducers; reducer++) {
                    assertThat(load[reducer])
                            .as(
                                    "Reducer %d of %d should get about 200 words if the distribution is even",
                                    reducer, reducers)
                            .isBetween(100, 400);
                }
            }
        }

        @Test
        void staysInRangeForAnyWord() {
            PropertyCheck.checkForAll(
                    50,
                    Arbitraries.strings().withChars("abcxyz字é").ofMinLength(1).ofMaxLength(12),
                    word -> assertInRange(word, "is a random word"));
        }

        @Test
        void staysInRangeForAnyReducerCount() {
            for (int reducerCount : SeededValues.generateSizes(1, 70_000).reversed()) {
                for (String word : List.of("a", "\0", "\uFFFF", "dispatcher", "polygenelubricants", "字".repeat(40))) {
                    assertThat(job.getPartition(word, reducerCount))
                            .as("'%s' must go to one of %d reducers", word, reducerCount)
                            .isBetween(0, reducerCount - 1);
                }
            }
        }

        @Test
        void distributesWordsWithACommonPrefixOrSuffix() {
            Random random = new Random(1);
            for (String pattern : List.of("http://example/%s", "%s.example.html")) {
                for (int reducerCount : new int[] {3, 8, 300}) {
                    int[] load = new int[reducerCount];
                    for (int i = 0; i < 60 * reducerCount; i++) {
                        String letters = new String(random.ints(6, 'a', 'z' + 1).toArray(), 0, 6);
                        load[job.getPartition(pattern.replace("%s", letters), reducerCount)]++;
                    }
                    assertThat(Arrays.stream(load).min().orElseThrow())
                            .as("Each of %d reducers should get about 60 words of the form %s", reducerCount, pattern)
                            .isGreaterThan(20);
                }
            }
        }

        @Test
        void distributesLongAndNonAsciiWords() {
            String padding = "x".repeat(70);
            for (String pattern : List.of("%s", padding + "%s" + padding)) {
                int[] load = new int[7];
                IntStream.range(0, 100 * load.length)
                        .mapToObj(index -> pattern.replace("%s", Character.toString('字' + index)))
                        .forEach(word -> load[job.getPartition(word, load.length)]++);

                assertThat(Arrays.stream(load).min().orElseThrow())
                        .as("Each of 7 reducers should get about 100 words that differ only in one Chinese character")
                        .isGreaterThan(40);
            }
        }

        @Test
        void usesNoValueThatDiffersBetweenProcesses() {
            DesignRules.of(WordCount.class)
                    .forbidCalls(
                            "Rule 1: every process must choose the same reducer, so use only the word's characters.",
                            "java\\.lang\\.(System\\.(identityHashCode|nanoTime|currentTimeMillis)|Class\\.hashCode"
                                    + "|Math\\.random|ProcessHandle\\..+)|java\\.util\\.UUID\\.randomUUID"
                                    + "|java\\.[\\w.]+Random\\.current");
        }

        @Test
        void keepsNoStateBetweenCalls() {
            String description = "WordCount is stateless, because threads share one instance";
            assertThat(WordCount.class.getDeclaredFields())
                    .as("%s. These fields are not final", description)
                    .filteredOn(field -> !field.isSynthetic() && !Modifier.isFinal(field.getModifiers()))
                    .isEmpty();
            Reachability reachability = Reachability.of(job);
            reachability.assertNoneMatch(
                    description,
                    value -> Stream.of(
                                    Appendable.class, Matcher.class, Checksum.class, MessageDigest.class, Random.class)
                            .anyMatch(mutableType -> mutableType.isInstance(value)));

            job.map("previous", (_, _) -> {});
            job.reduce("previous", List.of(1L));
            job.getPartition("previous", 2);

            reachability.assertReleased(description, "previous");
        }

        @Test
        void dependsOnNoOtherExercise() {
            DesignRules.of(WordCount.class).forbidDependenciesOnOtherExercises();
        }

        private void assertInRange(String word, String reason) {
            for (int reducers = 1; reducers <= 7; reducers++) {
                assertThat(job.getPartition(word, reducers))
                        .as("'%s' %s, and must go to one of %d reducers", word, reason, reducers)
                        .isBetween(0, reducers - 1);
            }
        }
    }
}
