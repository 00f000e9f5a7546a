package workbook.machines.internal.wiring;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import workbook.machines.internal.table.DenseTransitionTable;
import workbook.machines.table.TransitionTable;

/**
 * A table that is built on first use and then shared. A static field would not work: a {@code Todo} thrown by a static
 * initializer is reported as an {@code ExceptionInInitializerError}, without the exercise id. Thread-safe.
 */
final class LazyTransitionTable<O, S extends Enum<S>, T extends Enum<T>, E> {
    private final Supplier<TransitionTable<O, S, T, E>> supplier;
    private volatile @Nullable TransitionTable<O, S, T, E> cachedTable;

    LazyTransitionTable(Supplier<TransitionTable<O, S, T, E>> supplier) {
        this.supplier = supplier;
    }

    /** Returns the table. Concurrent callers may each build it, which is harmless because tables are immutable. */
    TransitionTable<O, S, T, E> get() {
        TransitionTable<O, S, T, E> table = cachedTable;
        if (table == null) {
            TransitionTable<O, S, T, E> built = supplier.get();
            table = new DenseTransitionTable<>(built.initialState(), built.getTransitions());
            cachedTable = table;
        }
        return table;
    }

    void invalidate() {
        cachedTable = null;
    }
}
