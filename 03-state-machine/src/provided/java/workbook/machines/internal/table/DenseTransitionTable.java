package workbook.machines.internal.table;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import workbook.machines.table.Transition;
import workbook.machines.table.TransitionTable;

/** A table stored in one array, so that a lookup costs one multiplication and one array access. Immutable. */
@SuppressWarnings("EnumOrdinal") // As in EnumMap, ordinals are only array indexes and are never serialized.
public final class DenseTransitionTable<O, S extends Enum<S>, T extends Enum<T>, E>
        implements TransitionTable<O, S, T, E> {
    private final S initialState;
    private final int stateCount;
    private final @Nullable Transition<O, S, T, E>[] cells;

    /** {@code transitions} must not contain two transitions for the same state and event type. */
    @SuppressWarnings("unchecked") // Java cannot create a generic array; this one is private.
    public DenseTransitionTable(S initialState, Collection<? extends Transition<O, S, T, E>> transitions) {
        int typeCount = transitions.stream()
                .mapToInt(transition -> transition.on().ordinal() + 1)
                .max()
                .orElse(0);
        this.initialState = initialState;
        this.stateCount = initialState.getDeclaringClass().getEnumConstants().length;
        this.cells = (Transition<O, S, T, E>[]) new Transition<?, ?, ?, ?>[typeCount * stateCount];
        transitions.forEach(transition -> cells[getCellIndex(transition.from(), transition.on())] = transition);
    }

    @Override
    public S initialState() {
        return initialState;
    }

    @Override
    public @Nullable Transition<O, S, T, E> findTransition(S from, T on) {
        int cell = getCellIndex(from, on);
        return cell < cells.length ? cells[cell] : null;
    }

    @Override
    public List<Transition<O, S, T, E>> getTransitions() {
        // The array is ordered by event type, and the stable sort preserves that order within each state.
        return Arrays.stream(cells)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparing(Transition::from))
                .toList();
    }

    private int getCellIndex(S from, T on) {
        return on.ordinal() * stateCount + from.ordinal();
    }
}
