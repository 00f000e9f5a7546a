package workbook.rdd;

import java.io.Serializable;

/**
 * The three functions of {@code combineByKey}, which reduce a key's values of type {@code V} to one <em>combiner</em>
 * of type {@code C}. A merge may modify and return its first argument, or return a new object.
 */
public final class Aggregator<V, C> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Function<V, C> createCombiner;
    private final Function2<C, V, C> mergeValue;
    private final Function2<C, C, C> mergeCombiners;

    public Aggregator(Function<V, C> createCombiner, Function2<C, V, C> mergeValue, Function2<C, C, C> mergeCombiners) {
        this.createCombiner = createCombiner;
        this.mergeValue = mergeValue;
        this.mergeCombiners = mergeCombiners;
    }

    /** Returns the combiner for a key's first value. */
    public C createCombiner(V value) {
        return UserFunctions.call(createCombiner, value);
    }

    public C mergeValue(C combiner, V value) {
        return UserFunctions.call(mergeValue, combiner, value);
    }

    public C mergeCombiners(C earlier, C later) {
        return UserFunctions.call(mergeCombiners, earlier, later);
    }
}
