package workbook.machines.table;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/**
 * The response of a state machine to one event type in one state. Immutable.
 *
 * @param <O> the operand: the object that owns the state machine, such as one task
 * @param <S> the enum of states
 * @param <T> the enum of event types
 * @param <E> the event, which may contain data in addition to its type
 */
public sealed interface Transition<O, S extends Enum<S>, T extends Enum<T>, E> {
    S from();

    T on();

    /** Returns every state that this transition can lead to. */
    Set<S> targets();

    /** Runs {@code hook}, then enters the fixed state {@code to}. */
    record SingleArc<O, S extends Enum<S>, T extends Enum<T>, E>(S from, T on, S to, SingleArcTransition<O, E> hook)
            implements Transition<O, S, T, E> {
        @Override
        public Set<S> targets() {
            return Set.of(to);
        }
    }

    /** Runs {@code hook}, then enters the state that it returns. The constructor copies {@code targets}. */
    record MultipleArc<O, S extends Enum<S>, T extends Enum<T>, E>(
            S from, T on, Set<S> targets, MultipleArcTransition<O, E, S> hook) implements Transition<O, S, T, E> {
        public MultipleArc {
            if (targets.isEmpty()) {
                throw new IllegalArgumentException("The transition for " + on + " at " + from + " declares no target");
            }
            targets = Collections.unmodifiableSet(EnumSet.copyOf(targets));
        }

        public boolean allowsTarget(S target) {
            return targets.contains(target);
        }
    }

    /** An expected event that has no effect. In contrast, an event with no transition is an error. */
    record Ignored<O, S extends Enum<S>, T extends Enum<T>, E>(S from, T on) implements Transition<O, S, T, E> {
        @Override
        public Set<S> targets() {
            return Set.of(from);
        }
    }
}
