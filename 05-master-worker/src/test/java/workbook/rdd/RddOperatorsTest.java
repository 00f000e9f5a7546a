package workbook.rdd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertThrows;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.rdd.spi.Rdd;
import workbook.testkit.Cycles;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.Reachability;
import workbook.testkit.SeededValues;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("05")
@Tag("5.10")
class RddOperatorsTest {
    private static final int NO_SPILL = Integer.MAX_VALUE;

    /** Its result shows which function received each value, and in which order. */
    private static final Aggregator<Integer, String> TRACING = new Aggregator<>(
            value -> "<" + value,
            (combiner, value) -> combiner + "+" + value,
            (earlier, later) -> earlier + "|" + later);

    private final SequentialBackend backend = new SequentialBackend(NO_SPILL);

    private static <K, V> Tuple2<K, V> createPair(K key, V value) {
        return new Tuple2<>(key, value);
    }

    /** Parses pairs such as {@code "a1 b2"}, one string per partition. No two keys are the same instance. */
    private static List<List<Tuple2<String, Integer>>> parsePartitions(String... partitions) {
        return Arrays.stream(partitions)
                .map(partition -> Arrays.stream(partition.split(" "))
                        .filter(text -> !text.isEmpty())
                        .map(text -> createPair(text.substring(0, 1), Integer.valueOf(text.substring(1))))
                        .toList())
                .toList();
    }

    private static Rdd<Tuple2<String, Integer>> createPairs(SequentialBackend backend, String... partitions) {
        return Rdd.ofSlices(backend, "source", parsePartitions(partitions));
    }

    private static <T> List<T> drainIterator(Iterator<T> iterator) {
        List<T> elements = new ArrayList<>();
        iterator.forEachRemaining(elements::add);
        return elements;
    }

    /** Sends the key {@code a} to partition 2, and all others to partition 0, which no hash partitioner does. */
    private static final class CustomPartitioner extends Partitioner {
        private static final long serialVersionUID = 1L;

        @Override
        public int numPartitions() {
            return 3;
        }

        @Override
        public int getPartition(Object key) {
            return "a".equals(key) ? 2 : 0;
        }
    }

    @Nested
    @Step(number = 1, title = "Pipeline a narrow transformation")
    class FlatMapping {
        private Iterator<Integer> repeatEach(Integer... counts) {
            return RddOperators.flatMap(
                    List.of(counts).iterator(),
                    count -> Collections.nCopies(count, count).iterator());
        }

        private Iterator<Integer> createCountingIterator(int size, AtomicInteger readCount) {
            return new Iterator<>() {
                private int index;

                @Override
                public boolean hasNext() {
                    return index < size;
                }

                @Override
                public Integer next() {
                    readCount.incrementAndGet();
                    return index++;
                }
            };
        }

        @Test
        void concatenatesTheResultsInOrder() {
            assertThat(drainIterator(repeatEach(2, 1, 3)))
                    .as("Every element of every inner iterator, in order")
                    .containsExactly(2, 2, 1, 3, 3, 3);
            assertThat(drainIterator(repeatEach())).as("An empty partition").isEmpty();
        }

        @Test
        void skipsEmptyResults() {
            List<Integer> elements = new ArrayList<>();
            assertDoesNotThrow(
                    "hasNext must skip every empty inner iterator",
                    () -> repeatEach(0, 0, 1, 0, 0, 2, 0, 0).forEachRemaining(elements::add));
            assertThat(elements)
                    .as("hasNext must skip every empty inner iterator")
                    .containsExactly(1, 2, 2);
        }

        @Test
        void skipsAMillionEmptyResultsWithoutRecursion() {
            Iterator<Object> filtered =
                    RddOperators.flatMap(IntStream.range(0, 1_000_000).iterator(), _ -> Collections.emptyIterator());

            assertDoesNotThrow("A filter may reject a million consecutive records", filtered::hasNext);
        }

        @Test
        void allowsNullRecordsAndElements() {
            Iterator<String> elements = RddOperators.flatMap(
                    Arrays.asList("a", null, "b").iterator(),
                    record -> Arrays.asList(record, null).iterator());

            assertThat(drainIterator(elements))
                    .as("null is an element, not the end of the iterator")
                    .containsExactly("a", null, null, null, "b", null);
        }

        @Test
        void allowsAnyNumberOfHasNextCalls() {
            Iterator<Integer> unchecked = repeatEach(0, 1, 0, 2);
            assertDoesNotThrow(
                    "next must work without a call of hasNext",
                    () -> assertThat(List.of(unchecked.next(), unchecked.next(), unchecked.next()))
                            .as("next must work without a call of hasNext")
                            .containsExactly(1, 2, 2));

            Iterator<Integer> checked = repeatEach(1, 2);
            Cycles.checkCycles(
                    "hasNext",
                    _ -> assertThat(checked.hasNext())
                            .as("hasNext must not consume an element")
                            .isTrue());
            assertThat(drainIterator(checked))
                    .as("hasNext must not consume an element")
                    .containsExactly(1, 2, 2);
            assertThrows("next after the last element", NoSuchElementException.class, checked::next);
        }

        @Test
        void readsOnlyWhatTheCallerNeeds() {
            AtomicInteger recordCount = new AtomicInteger();
            AtomicInteger elementCount = new AtomicInteger();
            Iterator<Integer> elements = RddOperators.flatMap(
                    createCountingIterator(100, recordCount), _ -> createCountingIterator(3, elementCount));
            assertThat(recordCount)
                    .as("Rule 18: no record is read before it is needed")
                    .hasValue(0);

            for (int returnedCount = 1; returnedCount <= 7; returnedCount++) {
                assertThat(elements.hasNext()).as("Elements remain").isTrue();
                assertThat(elementCount)
                        .as("Rule 18: an element is read only to return it")
                        .hasValue(returnedCount - 1);
                elements.next();
                assertThat(recordCount)
                        .as("Rule 18: no record is read before it is needed")
                        .hasValue(Math.ceilDiv(returnedCount, 3));
            }
        }

        @Test
        void retainsNoEarlierRecord() {
            Iterator<String> elements = RddOperators.flatMap(
                    createCountingIterator(1_000, new AtomicInteger()),
                    record -> List.of("element-" + record).iterator());

            Reachability.of(elements)
                    .assertNoGrowth("Rule 18: a partition is never held in memory", _ -> elements.next());
        }

        @Test
        void propagatesAFailureOfTheFunction() {
            FailureInjector.checkEachCall(injector -> injector.assertPropagates(
                    "An exception in the function must fail the task",
                    () -> drainIterator(RddOperators.flatMap(List.of(1, 2).iterator(), record -> {
                        injector.onCall("function");
                        return List.of(record).iterator();
                    }))));
        }
    }

    @Nested
    @Step(number = 2, title = "Partition by key")
    class Partitioning {
        @Test
        void selectsTheHashModuloThePartitionCount() {
            SeededValues.checkSizes("partitionCount", 1, 1_000_000, partitionCount -> {
                for (int key : List.of(0, 1, 41, -1, -7, Integer.MAX_VALUE, Integer.MIN_VALUE)) {
                    int partition = RddOperators.getHashPartition(key, partitionCount);
                    assertThat(partition)
                            .as("Rule 19: the partition of hash %d is a valid index", key)
                            .isBetween(0, partitionCount - 1);
                    assertThat(((long) key - partition) % partitionCount)
                            .as("Rule 19: partition %d is congruent to hash %d", partition, key)
                            .isZero();
                }
            });
        }

        @Test
        void usesAHashThatIsEqualInEveryJvm() {
            for (DayOfWeek day : DayOfWeek.values()) {
                assertThat(RddOperators.getHashPartition(day, 1_009))
                        .as("Rule 19 (SPARK-3847): an enum's hashCode differs between JVMs, so use KeyHashing")
                        .isEqualTo(RddOperators.getHashPartition(day.name(), 1_009));
            }
            assertThat(RddOperators.getHashPartition(null, 7))
                    .as("The partition of a null key")
                    .isZero();
        }

        @Test
        void selectsTheFirstRangeWhoseBoundIsNotLess() {
            List<Integer> bounds = List.of(1_000, 2_000, 3_000);

            assertThat(IntStream.of(-5, 999, 1_000, 1_001, 2_000, 2_500, 3_000, 3_001)
                            .map(key -> RddOperators.getRangePartition(key, bounds, Comparator.naturalOrder())))
                    .as("A range includes its upper bound: the keys -5, 999, 1000, 1001, 2000, 2500, 3000 and 3001")
                    .containsExactly(0, 0, 0, 1, 1, 2, 2, 3);
            assertThat(RddOperators.getRangePartition(5, List.of(), Comparator.<Integer>naturalOrder()))
                    .as("Without bounds there is one partition")
                    .isZero();
        }

        @Test
        void comparesOnlyWithTheGivenOrder() {
            Comparator<String> descending = String.CASE_INSENSITIVE_ORDER.reversed();

            assertThat(List.of("z", "M", "g", "D", "a").stream()
                            .map(key -> RddOperators.getRangePartition(key, List.of("m", "d"), descending)))
                    .as("Use order, not compareTo or equals: the keys z, M, g, D and a, with the bounds m and d")
                    .containsExactly(0, 0, 1, 1, 2);
        }

        @Test
        void searchesTheBoundsInLogarithmicTime() {
            AtomicInteger comparisonCount = new AtomicInteger();
            Comparator<Integer> counting = (a, b) -> {
                comparisonCount.incrementAndGet();
                return a.compareTo(b);
            };

            int partition = RddOperators.getRangePartition(
                    700, IntStream.range(0, 1_024).boxed().toList(), counting);

            assertThat(partition).as("The partition whose bound is the key").isEqualTo(700);
            assertThat(comparisonCount)
                    .as("The comparisons of a binary search in 1,024 bounds")
                    .hasValueLessThan(25);
        }

        @Test
        void shufflesEachPairToItsKey_sPartition() {
            Rdd<Tuple2<String, Integer>> shuffled =
                    RddOperators.shuffleByKey(createPairs(backend, "a1 b2 a3", "c4 a5"), new CustomPartitioner());

            assertThat(backend.collectPartitions(shuffled))
                    .as("Rule 19: the partitioner selects a pair's partition from its key alone")
                    .isEqualTo(parsePartitions("b2 c4", "", "a1 a3 a5"));
        }
    }

    @Nested
    @Step(number = 3, title = "Combine within a partition")
    class Combining {
        private <C> FakeSpillableMap<String, C> insertPairs(
                String pairs, Aggregator<Integer, C> aggregator, int putsPerSpill) {
            FakeSpillableMap<String, C> map = new FakeSpillableMap<>(putsPerSpill, aggregator::mergeCombiners);
            RddOperators.insertValues(parsePartitions(pairs).getFirst().iterator(), aggregator, map);
            return map;
        }

        @Test
        void createsACombinerAndThenMergesValues() {
            assertThat(insertPairs("a1 b2 a3 a4", TRACING, NO_SPILL).entries)
                    .as("createCombiner (<) takes a key's first value, and mergeValue (+) each later one")
                    .containsOnly(entry("a", "<1+3+4"), entry("b", "<2"));
        }

        @Test
        void distinguishesANullCombinerFromAMissingOne() {
            Aggregator<Integer, String> nullAtFirst =
                    new Aggregator<>(_ -> null, (combiner, value) -> combiner + "+" + value, (earlier, _) -> earlier);

            assertThat(insertPairs("a1 a2", nullAtFirst, NO_SPILL).entries)
                    .as("A null combiner is not a missing one")
                    .containsOnly(entry("a", "null+2"));
        }

        @Test
        void putsACombinerThatWasModifiedInPlace() {
            Aggregator<Integer, StringBuilder> appending = new Aggregator<>(
                    value -> new StringBuilder().append(value), StringBuilder::append, StringBuilder::append);

            assertThat(insertPairs("a1 a2 a3", appending, NO_SPILL).putCount)
                    .as("Rule 20: call put for every pair, so that the map can spill a combiner that grows")
                    .isEqualTo(3);
        }

        @Test
        void createsANewCombinerAfterASpill() {
            assertThat(drainIterator(insertPairs("a1 a2 a3 a4 a5", TRACING, 2).drainEntries(Tuple2::new)))
                    .as("A spill makes the map empty, so the next value needs a new combiner")
                    .containsExactly(createPair("a", "<1+2|<3+4|<5"));
        }

        @Test
        void propagatesAFailureOfTheAggregator() {
            FailureInjector.checkEachCall(injector -> {
                Function2<Integer, Integer, Integer> sum = (a, b) -> {
                    injector.onCall("Aggregator");
                    return a + b;
                };
                injector.assertPropagates(
                        "An exception in the aggregator must fail the task",
                        () -> insertPairs("a1 a2", new Aggregator<>(value -> sum.call(0, value), sum, sum), NO_SPILL));
            });
        }

        @Test
        void combinesEachPartitionSeparately() {
            Rdd<Tuple2<String, String>> combined =
                    RddOperators.combineWithinPartitions("sum", createPairs(backend, "a1 a2", "", "a3"), TRACING);
            assertThat(backend.maps).as("A transformation computes nothing").isEmpty();
            assertThat(combined.getName()).as("The dataset's name").isEqualTo("sum");

            Cycles.checkCycles(
                    "computation",
                    _ -> assertThat(backend.collectPartitions(combined))
                            .as("Each partition is combined separately, with the same result each time")
                            .containsExactly(
                                    List.of(createPair("a", "<1+2")), List.of(), List.of(createPair("a", "<3"))));
            assertThat(backend.shuffledRecords).as("The dependency is narrow").isEmpty();
        }

        @Test
        void mergesSpillsInOrder() {
            SequentialBackend spilling = new SequentialBackend(2);
            Rdd<Tuple2<String, String>> combined =
                    RddOperators.combineWithinPartitions("sum", createPairs(spilling, "a1 a2 a3 b4 b5"), TRACING);

            assertThat(spilling.collectPartitions(combined).getFirst())
                    .as("Rule 20: use the task's SpillableMap, which merges spills with mergeCombiners (|)")
                    .containsExactlyInAnyOrder(createPair("a", "<1+2|<3"), createPair("b", "<4|<5"));
        }
    }

    @Nested
    @Step(number = 4, title = "Combine, shuffle and merge")
    class CombiningByKey {
        private Rdd<Tuple2<String, String>> combinePartitions(SequentialBackend target, String... partitions) {
            return RddOperators.combineByKey("sum", createPairs(target, partitions), TRACING, new CustomPartitioner());
        }

        @Test
        void sendsOnePairPerKeyAndPartitionToOneShuffle() {
            backend.collectPartitions(combinePartitions(backend, "a1 a2 a3 b4", "a5 a6"));

            assertThat(backend.shuffledRecords)
                    .as("combineByKey needs one shuffle")
                    .hasSize(1);
            assertThat(backend.shuffledRecords.values().iterator().next())
                    .as("Rule 20: combine each partition before the shuffle")
                    .hasSize(3);
        }

        @Test
        void mergesTheCombinersOfAllPartitions() {
            Rdd<Tuple2<String, String>> combined = combinePartitions(backend, "a1 b2 a3", "", "a4 a5", "b6 a7");
            assertThat(backend.maps).as("A transformation computes nothing").isEmpty();
            assertThat(combined.getName()).as("The dataset's name").isEqualTo("sum");

            String description =
                    "The shuffle read receives combiners, and merges them in order with mergeCombiners (|)";
            assertDoesNotThrow(
                    description,
                    () -> assertThat(backend.collectPartitions(combined))
                            .as(description)
                            .containsExactly(
                                    List.of(createPair("b", "<2|<6")),
                                    List.of(),
                                    List.of(createPair("a", "<1+3|<4+5|<7"))));
        }

        @Test
        void spillsOnBothSidesOfTheShuffle() {
            SequentialBackend spilling = new SequentialBackend(1);

            assertThat(spilling.collectPartitions(combinePartitions(spilling, "a1 a2", "a3", "a4"))
                            .getLast())
                    .as("The result after a spill at every put")
                    .containsExactly(createPair("a", "<1|<2|<3|<4"));
            assertThat(spilling.maps.stream().mapToInt(map -> map.putCount).sum())
                    .as("Rule 20: a SpillableMap receives the 4 values, and then the 3 shuffled combiners")
                    .isEqualTo(7);
        }

        @Test
        void keepsSimilarKeysApart() {
            SimilarIds.checkStringPairs(
                    key -> key,
                    (first, second) -> assertThat(backend.createContext()
                                    .parallelize(Arrays.asList(first, second, null, SimilarIds.copyOf(first), null), 3)
                                    .countByValue())
                            .as("Only equal keys are merged")
                            .containsOnly(entry(first, 2L), entry(second, 1L), entry(null, 2L)));
        }
    }

    @Nested
    @Step(number = 5, title = "Join from cogroup")
    class Joining {
        private final JavaSparkContext spark = backend.createContext();
        private final Partitioner partitioner = new CustomPartitioner();

        private JavaPairRDD<String, Integer> parallelizePairs(String pairs) {
            return spark.parallelizePairs(parsePartitions(pairs).getFirst(), 2);
        }

        private List<String> formatPairs(JavaPairRDD<?, ?> pairs) {
            return pairs.collect().stream().map(String::valueOf).toList();
        }

        @Test
        void returnsEveryCombinationOfMatchingValues() {
            assertThat(formatPairs(RddOperators.join(
                            parallelizePairs("a1 b9 a2"), parallelizePairs("a3 c8 a4 a4"), partitioner)))
                    .as("A join has every combination of a key's values, ordered by the left value first")
                    .containsExactly("(a,(1,3))", "(a,(1,4))", "(a,(1,4))", "(a,(2,3))", "(a,(2,4))", "(a,(2,4))");
        }

        @Test
        void keepsUnmatchedLeftValuesInAnOuterJoin() {
            assertThat(formatPairs(RddOperators.leftOuterJoin(
                            parallelizePairs("a1 b8 a2 b9"), parallelizePairs("a3 c7 a4"), partitioner)))
                    .as("A left outer join has an empty Optional for each unmatched left value, and for no other")
                    .containsExactly(
                            "(b,(8,Optional.empty))",
                            "(b,(9,Optional.empty))",
                            "(a,(1,Optional[3]))",
                            "(a,(1,Optional[4]))",
                            "(a,(2,Optional[3]))",
                            "(a,(2,Optional[4]))");
        }

        @Test
        void allowsNullKeysAndValues() {
            JavaPairRDD<String, Integer> nulls = spark.parallelizePairs(List.of(createPair(null, null)));

            assertDoesNotThrow("A key or a value may be null", () -> {
                assertThat(formatPairs(RddOperators.join(nulls, nulls, partitioner)))
                        .as("A key or a value may be null")
                        .containsExactly("(null,(null,null))");
                assertThat(formatPairs(RddOperators.leftOuterJoin(nulls, nulls, partitioner)))
                        .as("A key or a value may be null")
                        .containsExactly("(null,(null,Optional.empty))");
            });
        }

        @Test
        void keepsThePartitionerAndShufflesEachSideOnce() {
            JavaPairRDD<String, Integer> left = parallelizePairs("a1").partitionBy(partitioner);
            JavaPairRDD<String, Integer> right = parallelizePairs("a2").partitionBy(partitioner);

            for (JavaPairRDD<String, ?> joined : List.<JavaPairRDD<String, ?>>of(
                    RddOperators.join(left, right, partitioner),
                    RddOperators.leftOuterJoin(left, right, partitioner))) {
                assertThat(joined.partitioner().orNull())
                        .as("Rule 21: the result keeps the partitioner, so that a later step needs no shuffle")
                        .isSameAs(partitioner);
                joined.collect();
                assertThat(backend.shuffledRecords)
                        .as("Rule 21: an RDD that has the partitioner is not shuffled again")
                        .hasSize(2);
            }
        }

        @Test
        void generatesTheCombinationsLazily() {
            JavaPairRDD<String, Integer> hotKey = spark.parallelizePairs(
                    IntStream.range(0, 1_000).mapToObj(i -> createPair("a", i)).toList());
            ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

            for (JavaPairRDD<String, ?> joined : List.<JavaPairRDD<String, ?>>of(
                    RddOperators.join(hotKey, hotKey, partitioner),
                    RddOperators.leftOuterJoin(hotKey, hotKey, partitioner))) {
                // The first computation also loads classes and runs the shuffle.
                backend.computePartition(joined.rdd(), 2).next();
                long bytesBefore = threads.getCurrentThreadAllocatedBytes();
                backend.computePartition(joined.rdd(), 2).next();

                assertThat(threads.getCurrentThreadAllocatedBytes() - bytesBefore)
                        .as("Rule 18: a key's combinations are generated one at a time, so the first of a million "
                                + "allocates few bytes")
                        .isLessThan(8_000_000);
            }
        }
    }
}
