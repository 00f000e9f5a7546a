package workbook.machines.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static workbook.machines.table.DoorState.*;
import static workbook.machines.table.DoorState.DoorEventType.*;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.machines.internal.table.DenseTransitionTable;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Seeds;
import workbook.testkit.Step;

@Exercise
@Tag("03")
@Tag("3.8")
class TableCheckerTest {
    private static final String HOOK_RULE = "The analysis must not run a hook";
    private static final List<Character.UnicodeScript> DESCENDING_STATES =
            List.of(Character.UnicodeScript.values()).subList(0, 70).reversed();

    private final TableAnalyzer analyzer = new TableChecker();
    private final List<Transition<String, DoorState, DoorState.DoorEventType, String>> transitions = new ArrayList<>();

    private void addTransition(DoorState from, DoorState.DoorEventType on, DoorState to) {
        transitions.add(new Transition.SingleArc<>(from, on, to, (operand, event) -> fail(HOOK_RULE)));
    }

    private TransitionTable<?, DoorState, DoorState.DoorEventType, ?> createTable(DoorState initial) {
        return new DenseTransitionTable<>(initial, transitions);
    }

    /** Returns a table whose only path leads from {@code states.getFirst()} through {@code states} in order. */
    private static <S extends Enum<S>> TransitionTable<?, S, DayOfWeek, ?> createChain(List<S> states) {
        List<Transition<String, S, DayOfWeek, String>> arcs = new ArrayList<>();
        for (int index = 1; index < states.size(); index++) {
            arcs.add(new Transition.SingleArc<>(
                    states.get(index - 1), DayOfWeek.SUNDAY, states.get(index), (_, _) -> fail(HOOK_RULE)));
        }
        return new DenseTransitionTable<>(states.getFirst(), arcs);
    }

    /** Returns a table in which JANUARY leads to each other state, through one transition for each event type. */
    private static TransitionTable<?, Month, DayOfWeek, ?> createStar() {
        List<Transition<String, Month, DayOfWeek, String>> arcs = new ArrayList<>();
        for (DayOfWeek on : DayOfWeek.values()) {
            Month target = Month.of(on.getValue() + 1);
            Set<Month> targets = EnumSet.range(target, on == DayOfWeek.SUNDAY ? Month.DECEMBER : target);
            arcs.add(new Transition.MultipleArc<>(Month.JANUARY, on, targets, (_, _) -> fail(HOOK_RULE)));
        }
        return new DenseTransitionTable<>(Month.JANUARY, arcs);
    }

    /**
     * A random table whose analysis is known by construction. A path leads from the initial state through
     * {@code terminating} and then {@code nonTerminating}. No other transition leads back to an earlier group.
     */
    private record RandomGraph(
            TransitionTable<?, Month, DayOfWeek, ?> table,
            List<Month> terminating,
            List<Month> nonTerminating,
            List<Month> unreachable) {
        static RandomGraph generate(long seed) {
            Random random = new Random(seed);
            List<Month> states = new ArrayList<>(List.of(Month.values()));
            Collections.shuffle(states, random);
            int reachableCount = random.nextInt(1, states.size() + 1);
            int terminatingCount = random.nextInt(reachableCount + 1);
            List<Transition<String, Month, DayOfWeek, String>> arcs = new ArrayList<>();
            for (int index = 0; index < states.size(); index++) {
                int firstTarget = index >= terminatingCount && index < reachableCount ? terminatingCount : 0;
                int targetLimit = index < reachableCount ? reachableCount : states.size();
                Set<Month> targets = EnumSet.of(states.get(Math.min(index + 1, targetLimit - 1)));
                if (random.nextInt(3) == 0) {
                    targets.add(states.get(random.nextInt(firstTarget, targetLimit)));
                }
                Month from = states.get(index);
                DayOfWeek on = DayOfWeek.of(random.nextInt(1, 8));
                arcs.add(
                        targets.size() == 1
                                ? new Transition.SingleArc<>(
                                        from, on, targets.iterator().next(), (_, _) -> fail(HOOK_RULE))
                                : new Transition.MultipleArc<>(from, on, targets, (_, _) -> fail(HOOK_RULE)));
            }
            return new RandomGraph(
                    new DenseTransitionTable<>(states.getFirst(), arcs),
                    states.subList(0, terminatingCount),
                    states.subList(terminatingCount, reachableCount),
                    states.subList(reachableCount, states.size()));
        }

        static void checkEach(Consumer<RandomGraph> check) {
            Seeds.streamSeeds(40).mapToObj(RandomGraph::generate).forEach(check);
        }

        @Override
        public String toString() {
            return "a table with the initial state " + table.initialState() + " and the transitions "
                    + table.getTransitions().stream()
                            .map(arc -> arc.from() + " -> " + arc.targets())
                            .toList();
        }
    }

    @Nested
    @Step(number = 1, title = "Find unreachable states")
    class UnreachableStates {
        @Test
        void treatsTheInitialStateAsReachable() {
            assertThat(analyzer.findUnreachableStates(createTable(OPEN)))
                    .as("the unreachable states, starting from OPEN")
                    .containsExactlyInAnyOrder(CLOSED, LOCKED, BROKEN);
        }

        @Test
        void followsChainsAndEveryMultipleArcTarget() {
            transitions.add(new Transition.MultipleArc<>(BROKEN, PUSH, Set.of(OPEN, LOCKED), (operand, event) -> OPEN));
            addTransition(LOCKED, TURN_KEY, CLOSED);

            assertThat(analyzer.findUnreachableStates(createTable(BROKEN)))
                    .as("the unreachable states, starting from BROKEN")
                    .isEmpty();
        }

        @Test
        void reportsADisconnectedCycleAsUnreachable() {
            addTransition(CLOSED, PUSH, OPEN);
            addTransition(OPEN, PULL, CLOSED);
            addTransition(LOCKED, PUSH, BROKEN);
            addTransition(BROKEN, PULL, LOCKED);

            assertThat(analyzer.findUnreachableStates(createTable(CLOSED)))
                    .as("the unreachable states, starting from CLOSED")
                    .containsExactlyInAnyOrder(LOCKED, BROKEN);
        }

        @Test
        void analyzesRandomTables() {
            RandomGraph.checkEach(graph -> assertThat(analyzer.findUnreachableStates(graph.table()))
                    .as(() -> "the unreachable states of " + graph)
                    .containsExactlyInAnyOrderElementsOf(graph.unreachable()));
        }

        @Test
        void analyzesAnEnumWithMoreThan64States() {
            Character.UnicodeScript[] states = Character.UnicodeScript.values();
            var arc = new Transition.SingleArc<>(states[70], PUSH, states[130], (_, _) -> fail(HOOK_RULE));

            assertThat(analyzer.findUnreachableStates(new DenseTransitionTable<>(states[70], List.of(arc))))
                    .as("the unreachable states of a table with one transition, from state 70 to state 130")
                    .isEqualTo(EnumSet.complementOf(EnumSet.of(states[70], states[130])));
        }

        @Test
        void followsALongPathAndEveryTransitionOfAState() {
            assertThat(analyzer.findUnreachableStates(createChain(DESCENDING_STATES)))
                    .as("the unreachable states of a table with a path from state 69 down to state 0")
                    .isEqualTo(EnumSet.complementOf(EnumSet.copyOf(DESCENDING_STATES)));
            assertThat(analyzer.findUnreachableStates(createStar()))
                    .as("the unreachable states if the initial state has a transition to each other state")
                    .isEmpty();
        }
    }

    @Nested
    @Step(number = 2, title = "Find non-terminating states")
    class NonTerminatingStates {
        @Test
        void excludesFinalAndUnreachableStates() {
            addTransition(CLOSED, TURN_KEY, LOCKED);
            addTransition(LOCKED, PUSH, BROKEN);

            assertThat(analyzer.findNonTerminatingStates(createTable(CLOSED), Set.of(BROKEN)))
                    .as("the non-terminating states, starting from CLOSED")
                    .isEmpty();
        }

        @Test
        void reportsACycleWithNoExit() {
            addTransition(CLOSED, PUSH, OPEN);
            addTransition(CLOSED, TURN_KEY, LOCKED);
            addTransition(LOCKED, PUSH, BROKEN);
            addTransition(BROKEN, PULL, LOCKED);

            assertThat(analyzer.findNonTerminatingStates(createTable(CLOSED), Set.of(OPEN)))
                    .as("the non-terminating states, starting from CLOSED")
                    .containsExactlyInAnyOrder(LOCKED, BROKEN);
        }

        @Test
        void acceptsAPathToAnyFinalState() {
            addTransition(CLOSED, PUSH, OPEN);
            addTransition(CLOSED, TURN_KEY, LOCKED);

            assertThat(analyzer.findNonTerminatingStates(createTable(CLOSED), Set.of(OPEN, BROKEN)))
                    .as("the non-terminating states, starting from CLOSED")
                    .containsExactly(LOCKED);
        }

        @Test
        void analyzesRandomTables() {
            RandomGraph.checkEach(graph -> {
                Set<Month> finalStates = new HashSet<>();
                graph.terminating().reversed().stream().limit(1).forEach(finalStates::add);
                graph.unreachable().stream().limit(1).forEach(finalStates::add);

                assertThat(analyzer.findNonTerminatingStates(graph.table(), Set.copyOf(finalStates)))
                        .as(() -> "the non-terminating states, for the final states " + finalStates + ", of " + graph)
                        .containsExactlyInAnyOrderElementsOf(graph.nonTerminating());
            });
        }

        @Test
        void reportsEveryReachableStateIfNoStateIsFinal() {
            addTransition(CLOSED, PUSH, OPEN);
            transitions.add(new Transition.Ignored<>(OPEN, PUSH));

            assertThat(analyzer.findNonTerminatingStates(createTable(CLOSED), Set.of()))
                    .as("the non-terminating states if finalStates is empty")
                    .containsExactlyInAnyOrder(CLOSED, OPEN);
        }

        @Test
        void followsALongPathAndEveryTransitionOfAState() {
            assertThat(analyzer.findNonTerminatingStates(
                            createChain(DESCENDING_STATES), Set.of(DESCENDING_STATES.get(68))))
                    .as("the non-terminating states of a path from state 69 down to state 0, if state 1 is final")
                    .containsExactly(DESCENDING_STATES.getLast());
            for (Month finalState : EnumSet.range(Month.FEBRUARY, Month.DECEMBER)) {
                Set<Month> finalStates = EnumSet.of(finalState);

                assertThat(analyzer.findNonTerminatingStates(createStar(), finalStates))
                        .as(
                                "the non-terminating states if JANUARY leads to each other state, and %s is final",
                                finalState)
                        .isEqualTo(EnumSet.complementOf(EnumSet.of(Month.JANUARY, finalState)));
                assertThat(finalStates).as("the caller's set of final states").containsExactly(finalState);
            }
        }

        @Test
        void analyzesTheSameTableWithDifferentFinalStates() {
            addTransition(CLOSED, PUSH, OPEN);
            addTransition(CLOSED, TURN_KEY, LOCKED);
            var table = createTable(CLOSED);

            assertThat(List.of(
                            analyzer.findNonTerminatingStates(table, Set.of(OPEN)),
                            analyzer.findNonTerminatingStates(table, Set.of(LOCKED)),
                            analyzer.findNonTerminatingStates(table, Set.of(OPEN, LOCKED)),
                            analyzer.findUnreachableStates(table)))
                    .as("the non-terminating states if OPEN, LOCKED or both are final, and then the unreachable states")
                    .isEqualTo(List.of(Set.of(LOCKED), Set.of(OPEN), Set.of(), Set.of(BROKEN)));
        }
    }

    @Nested
    @Step(number = 3, title = "List the missing transitions")
    class MissingTransitions {
        @Test
        void listsMissingTransitionsOfReachableStatesInOrder() {
            addTransition(OPEN, PULL, CLOSED);
            addTransition(CLOSED, PUSH, OPEN);
            addTransition(CLOSED, PULL, CLOSED);

            assertThat(analyzer.findMissingTransitions(createTable(OPEN), DoorState.DoorEventType.class))
                    .as("the missing transitions, starting from OPEN")
                    .extracting(missing -> missing.state() + " " + missing.type())
                    .containsExactly("CLOSED TURN_KEY", "CLOSED KNOCK", "OPEN PUSH", "OPEN TURN_KEY", "OPEN KNOCK");
        }

        @Test
        void doesNotReportAnIgnoredEventAsMissing() {
            for (DoorState.DoorEventType eventType : DoorState.DoorEventType.values()) {
                transitions.add(new Transition.Ignored<>(CLOSED, eventType));
            }

            assertThat(analyzer.findMissingTransitions(createTable(CLOSED), DoorState.DoorEventType.class))
                    .as("the missing transitions, starting from CLOSED")
                    .isEmpty();
        }

        @Test
        void analyzesRandomTables() {
            RandomGraph.checkEach(graph -> {
                var missing = analyzer.findMissingTransitions(graph.table(), DayOfWeek.class);

                assertThat(missing)
                        .as(() -> "the six missing transitions of each reachable state, in order, of " + graph)
                        .hasSize(6
                                * (graph.terminating().size()
                                        + graph.nonTerminating().size()))
                        .doesNotHaveDuplicates()
                        .noneMatch(pair -> graph.unreachable().contains(pair.state()))
                        .noneMatch(pair -> graph.table().findTransition(pair.state(), pair.type()) != null)
                        .isSortedAccordingTo(
                                Comparator.comparing(TableAnalyzer.MissingTransition<Month, DayOfWeek>::state)
                                        .thenComparing(TableAnalyzer.MissingTransition::type));
            });
        }

        @Test
        void listsEveryEventTypeForAStateWithNoTransitions() {
            assertThat(analyzer.findMissingTransitions(createTable(LOCKED), DoorState.DoorEventType.class))
                    .as("the missing transitions of an empty table whose initial state is LOCKED")
                    .extracting(missing -> missing.state() + " " + missing.type())
                    .containsExactly("LOCKED PUSH", "LOCKED PULL", "LOCKED TURN_KEY", "LOCKED KNOCK");
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(TableChecker.class).forbidDependenciesOnOtherExercises();
        }
    }
}
