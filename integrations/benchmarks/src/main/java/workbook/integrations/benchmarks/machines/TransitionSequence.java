package workbook.integrations.benchmarks.machines;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import workbook.machines.table.Transition;
import workbook.machines.table.TransitionTable;

/** The recorded transitions of all state machines that use one transition table. Not thread-safe. */
final class TransitionSequence<S extends Enum<S>, T extends Enum<T>> {
    private final TransitionTable<?, S, T, ?> table;
    private final Map<String, Integer> machineIndexes = new HashMap<>();
    private final List<RecordedTransition<S, T>> transitions = new ArrayList<>();

    /** Parses the lines of {@code recording}, from {@link JobRecorder}, whose event type class is {@code types}. */
    TransitionSequence(TransitionTable<?, S, T, ?> table, Class<T> types, String recording) {
        this.table = table;
        Class<S> states = table.initialState().getDeclaringClass();
        recording
                .lines()
                .map(line -> line.split(" ", -1))
                .filter(fields -> fields[0].equals(types.getName()))
                .forEach(fields -> {
                    int machine = machineIndexes.computeIfAbsent(fields[1], _ -> machineIndexes.size());
                    transitions.add(new RecordedTransition<>(
                            machine, Enum.valueOf(types, fields[2]), Enum.valueOf(states, fields[3])));
                });
    }

    /** Interleaves the machines' events at random, preserving the order of each machine's events. */
    void shuffleEvents(Random random) {
        Map<Integer, Queue<RecordedTransition<S, T>>> queuesByMachine = transitions.stream()
                .collect(Collectors.groupingBy(
                        RecordedTransition::machineIndex, Collectors.toCollection(ArrayDeque::new)));
        Collections.shuffle(transitions, random);
        transitions.replaceAll(shuffled -> {
            // Copy the event, so that memory order matches replay order, as it does before shuffling.
            RecordedTransition<S, T> next =
                    requireNonNull(queuesByMachine.get(shuffled.machineIndex())).remove();
            return new RecordedTransition<>(next.machineIndex(), next.type(), next.to());
        });
    }

    /** Returns the number of events that call a hook, which excludes ignored events. */
    long countHookCalls() {
        List<S> states = new ArrayList<>(Collections.nCopies(getMachineCount(), table.initialState()));
        Set<List<Enum<?>>> pairsWithHook = table.getTransitions().stream()
                .filter(transition ->
                        transition instanceof Transition.SingleArc || transition instanceof Transition.MultipleArc)
                .map(transition -> List.<Enum<?>>of(transition.from(), transition.on()))
                .collect(Collectors.toSet());
        long count = 0;
        for (RecordedTransition<S, T> recorded : transitions) {
            S from = states.set(recorded.machineIndex(), recorded.to());
            count += pairsWithHook.contains(List.<Enum<?>>of(from, recorded.type())) ? 1 : 0;
        }
        return count;
    }

    TransitionTable<?, S, T, ?> getTable() {
        return table;
    }

    int getMachineCount() {
        return machineIndexes.size();
    }

    List<RecordedTransition<S, T>> getTransitions() {
        return transitions;
    }
}
