package workbook.rdd;

import static workbook.rdd.UserFunctions.mapRecords;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import workbook.rdd.spi.KeyHashing;
import workbook.rdd.spi.TaskContext;

/**
 * Assigns one partition's records to target partitions. A retry must repeat the assignment, or records are lost and
 * duplicated (SPARK-23243), although it may read them in another order. So the records are sorted by their hash codes
 * first. Those with no stable hash code keep their order. Confined to the task's thread.
 */
final class RoundRobin<T> {
    private static final long NO_HASH = 1L << Integer.SIZE;

    private final int targetCount;
    private final Map<T, Long> occurrencesInGroup = new HashMap<>();
    private boolean hashesAreStable = true;
    private long nextPosition;
    private long groupHash = NO_HASH;
    private long groupStart;

    private RoundRobin(int firstPosition, int targetCount) {
        this.nextPosition = firstPosition;
        this.targetCount = targetCount;
    }

    /** Returns each of {@code records} with the index of its target, which is less than {@code targetCount}. */
    static <T> Iterator<Tuple2<Integer, T>> assignTargets(TaskContext task, Iterator<T> records, int targetCount) {
        RoundRobin<T> state = new RoundRobin<>(task.getPartitionIndex(), targetCount);
        Iterator<Tuple2<Long, T>> hashed =
                mapRecords(records, record -> new Tuple2<>(state.computeHash(record), record));
        Iterator<Tuple2<Long, T>> sorted = task.sortRecords(hashed, Comparator.comparingLong(Tuple2::_1), Tuple2::_1);
        return mapRecords(sorted, pair -> new Tuple2<>(state.selectTarget(pair._1(), pair._2()), pair._2()));
    }

    private long computeHash(T record) {
        try {
            hashesAreStable = hashesAreStable && !KeyHashing.usesCustomHashCode(record);
            return hashesAreStable ? Integer.toUnsignedLong(KeyHashing.computeHash(record)) : NO_HASH;
        } catch (IllegalArgumentException comparedByIdentity) {
            hashesAreStable = false;
            return NO_HASH;
        }
    }

    /** Unequal records with one hash code are in no defined order, so each counts from the start of their group. */
    private int selectTarget(long hash, T record) {
        long position = nextPosition++;
        if (hash != NO_HASH) {
            if (hash != groupHash) {
                groupHash = hash;
                groupStart = position;
                occurrencesInGroup.clear();
            }
            position = groupStart + occurrencesInGroup.merge(record, 1L, Long::sum) - 1;
        }
        return (int) (position % targetCount);
    }
}
