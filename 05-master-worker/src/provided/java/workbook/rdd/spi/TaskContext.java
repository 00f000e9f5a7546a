package workbook.rdd.spi;

import java.util.Comparator;
import java.util.Iterator;
import java.util.function.BinaryOperator;
import java.util.function.ToLongFunction;

/** The services of the task that computes a partition. Confined to the task's thread. */
public interface TaskContext {
    /** Returns the index of the partition that the calling function computes. */
    int getPartitionIndex();

    /**
     * Returns an empty map that spills to disk.
     *
     * @param mergeValues merges the values that one key had in two spills, the earlier one first
     */
    <K, V> SpillableMap<K, V> createSpillableMap(BinaryOperator<V> mergeValues);

    /**
     * Consumes the non-null {@code records}, and returns their stable sort by {@code order}. It spills to disk.
     *
     * @param prefix saves comparisons: if a record precedes another, its unsigned prefix must not be greater
     */
    <T> Iterator<T> sortRecords(Iterator<T> records, Comparator<? super T> order, ToLongFunction<? super T> prefix);

    /** Sets the name of the input file that is being read, which the task's failure message includes. */
    void setInputName(String name);
}
