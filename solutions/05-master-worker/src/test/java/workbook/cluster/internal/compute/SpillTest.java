package workbook.cluster.internal.compute;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.cluster.internal.code.ApplicationSigner;
import workbook.cluster.internal.code.TrustedCodeAccess;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.kit.storage.MemoryStorage;
import workbook.kit.storage.Storage;
import workbook.rdd.Tuple2;
import workbook.rdd.internal.SortPrefixes;
import workbook.rdd.spi.SpillableMap;

/** Compares the spillable collections with in-memory ones, from no spill to more runs than one merge opens. */
class SpillTest {
    private static final int RECORD_COUNT = 3_000;
    private static final long UNLIMITED_BYTES = 1L << 40;

    /** "Aa" and "BB" have the same hash code. */
    private static final List<String> KEY_PARTS = List.of("", "Aa", "BB", "a", "\u00FF", "\u0100", "\u0101", "\0");

    private final Storage storage = new MemoryStorage();
    private final Random random = new Random(1);

    private TaskResources createResources(long memoryBytes) {
        ClassLoader loader = getClass().getClassLoader();
        BlockCodec codec = new BlockCodec(new ApplicationSigner(new TrustedCodeAccess(loader), "app"), loader);
        return new TaskResources(codec, new TempFileGroup(storage, Runnable::run, ""), memoryBytes);
    }

    private String generateKey() {
        return random.ints(random.nextInt(6), 0, KEY_PARTS.size())
                .mapToObj(KEY_PARTS::get)
                .collect(Collectors.joining());
    }

    private List<Tuple2<String, String>> groupIndexes(List<String> keys, long memoryBytes) {
        SpillableMap<String, String> groups = new ExternalHashMap<>(String::concat, createResources(memoryBytes));
        for (int index = 0; index < keys.size(); index++) {
            String key = keys.get(index);
            groups.put(key, (groups.containsKey(key) ? groups.get(key) : "") + index + " ");
        }
        List<Tuple2<String, String>> entries = new ArrayList<>();
        groups.drainEntries(Tuple2::new).forEachRemaining(entries::add);
        return entries;
    }

    @ParameterizedTest
    @CsvSource({"100000, 2", "2000, 65"})
    void aMapDrainsTheSameEntriesInTheSameOrderWhenItSpills(long memoryBytes, int minSpillCount) throws IOException {
        List<String> keys = Stream.generate(() -> random.nextInt(50) == 0 ? null : generateKey())
                .limit(RECORD_COUNT)
                .toList();
        Map<String, String> expected = new HashMap<>();
        IntStream.range(0, RECORD_COUNT).forEach(index -> expected.merge(keys.get(index), index + " ", String::concat));

        List<Tuple2<String, String>> inMemory = groupIndexes(keys, UNLIMITED_BYTES);
        assertThat(storage.list()).isEmpty();
        assertThat(inMemory)
                .hasSameSizeAs(expected.keySet())
                .allMatch(entry -> entry._2().equals(expected.get(entry._1())));

        assertThat(groupIndexes(keys, memoryBytes)).isEqualTo(inMemory);
        assertThat(storage.list()).hasSizeGreaterThanOrEqualTo(minSpillCount);
    }

    @Test
    void aMapSpillsValuesThatGrowInPlace() throws IOException {
        SpillableMap<Integer, List<Integer>> groups =
                new ExternalHashMap<>((earlier, _) -> earlier, createResources(20_000));

        for (int value = 0; value < RECORD_COUNT; value++) {
            List<Integer> group = groups.containsKey(value % 3) ? groups.get(value % 3) : new ArrayList<>();
            group.add(value);
            groups.put(value % 3, group);
        }

        assertThat(storage.list()).isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1000000000, 0", "100000, 2", "2000, 65"})
    void theSortByPrefixIsStableForEachKeyType(long memoryBytes, int minSpillCount) throws IOException {
        assertStableSort(this::generateKey, memoryBytes);
        assertStableSort(() -> random.nextInt() >> random.nextInt(Integer.SIZE), memoryBytes);
        assertStableSort(() -> random.nextLong() >> random.nextInt(Long.SIZE), memoryBytes);
        assertStableSort(() -> random.nextInt(-9, 9) / 2.0, memoryBytes);

        assertThat(storage.list()).hasSizeGreaterThanOrEqualTo(minSpillCount);
    }

    @Test
    void collectionsOfOneTaskShareItsMemory() {
        TaskMemory memory = new TaskMemory(1_600);
        TaskMemory.Reservation first = memory.createReservation();
        TaskMemory.Reservation second = memory.createReservation();

        assertThat(first.resize(800)).isTrue();
        assertThat(second.resize(401)).isFalse();
        first.release();
        assertThat(second.resize(800)).isTrue();
    }

    private <K extends Comparable<K>> void assertStableSort(Supplier<K> keys, long memoryBytes) throws IOException {
        List<Tuple2<K, Integer>> records = IntStream.range(0, RECORD_COUNT)
                .mapToObj(index -> new Tuple2<>(keys.get(), index))
                .toList();
        Comparator<Tuple2<K, Integer>> order = Comparator.comparing(Tuple2::_1);
        ExternalSorter<Tuple2<K, Integer>> sorter = new ExternalSorter<>(
                order, pair -> SortPrefixes.computePrefix(pair._1()), createResources(memoryBytes));
        for (Tuple2<K, Integer> record : records) {
            sorter.addRecord(record);
        }

        assertThat(sorter.drainRecords())
                .toIterable()
                .isEqualTo(records.stream().sorted(order).toList());
    }
}
