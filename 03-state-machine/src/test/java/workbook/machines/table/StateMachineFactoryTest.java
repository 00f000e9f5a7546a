package workbook.machines.table;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.machines.table.DoorState.*;
import static workbook.machines.table.DoorState.DoorEventType.*;
import static workbook.testkit.ExceptionAssertions.assertThrows;
import static workbook.testkit.ExceptionAssertions.captureThrowable;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.kit.explore.StateHasher;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Seeds;
import workbook.testkit.Step;

@Exercise
@Tag("03")
@Tag("3.2")
public class StateMachineFactoryTest {
    private final SingleArcTransition<List<String>, String> hook = List::add;
    private final MultipleArcTransition<List<String>, String, DoorState> multipleArcHook = (log, event) -> LOCKED;
    private TransitionTableBuilder<List<String>, DoorState, DoorState.DoorEventType, String> factory;

    /** Creates the factory under test. A subclass overrides this to test another implementation of the contract. */
    protected <O, S extends Enum<S>, T extends Enum<T>, E> TransitionTableBuilder<O, S, T, E> createFactory() {
        return new StateMachineFactory<>();
    }

    @BeforeEach
    void setUpFactory() {
        factory = createFactory();
    }

    @Nested
    @Step(number = 1, title = "Store and look up transitions")
    class TransitionLookup {
        @Test
        void findsASingleArcWithItsHook() {
            factory.addTransition(CLOSED, OPEN, PUSH, hook);

            assertThat(factory.build(CLOSED).findTransition(CLOSED, PUSH))
                    .as("findTransition(CLOSED, PUSH)")
                    .isEqualTo(new Transition.SingleArc<>(CLOSED, PUSH, OPEN, hook));
        }

        @Test
        void findsAMultipleArcWithItsHook() {
            factory.addTransition(CLOSED, Set.of(CLOSED, LOCKED), TURN_KEY, multipleArcHook);

            assertThat(factory.build(CLOSED).findTransition(CLOSED, TURN_KEY))
                    .as("findTransition(CLOSED, TURN_KEY)")
                    .isEqualTo(new Transition.MultipleArc<>(CLOSED, TURN_KEY, Set.of(CLOSED, LOCKED), multipleArcHook));
        }

        @Test
        void addsOneTransitionPerIgnoredType() {
            factory.ignore(OPEN, Set.of(PUSH, KNOCK));
            var table = factory.build(CLOSED);

            assertThat(table.findTransition(OPEN, PUSH))
                    .as("findTransition(OPEN, PUSH)")
                    .isEqualTo(new Transition.Ignored<>(OPEN, PUSH));
            assertThat(table.findTransition(OPEN, KNOCK))
                    .as("findTransition(OPEN, KNOCK)")
                    .isEqualTo(new Transition.Ignored<>(OPEN, KNOCK));
        }

        @Test
        void findTransitionReturnsNullForAnUndeclaredPair() {
            factory.addTransition(CLOSED, OPEN, PUSH, hook);
            var table = factory.build(LOCKED);

            assertThat(table.initialState())
                    .as("the initial state passed to build")
                    .isEqualTo(LOCKED);
            assertThat(table.findTransition(CLOSED, PULL))
                    .as("a state that has other transitions")
                    .isNull();
            assertThat(table.findTransition(OPEN, PUSH))
                    .as("a state that has no transitions")
                    .isNull();
        }

        @Test
        void keepsTheKindAndTheHookOfEachTransition() {
            factory.ignore(OPEN, Set.of());
            factory.addTransition(OPEN, OPEN, KNOCK, hook);
            factory.addTransition(OPEN, Set.of(LOCKED), PUSH, multipleArcHook);
            var table = factory.build(CLOSED);

            assertThat(table.findTransition(OPEN, KNOCK))
                    .as("a single arc to its own source state")
                    .isEqualTo(new Transition.SingleArc<>(OPEN, KNOCK, OPEN, hook));
            assertThat(table.findTransition(OPEN, PUSH))
                    .as("a multiple arc with one target")
                    .isEqualTo(new Transition.MultipleArc<>(OPEN, PUSH, Set.of(LOCKED), multipleArcHook));
            assertThat(table.findTransition(OPEN, PULL))
                    .as("ignore with an empty set adds no transition")
                    .isNull();
        }

        @Test
        void neitherModifiesNorRetainsTheSetsThatItReceives() {
            Set<DoorState.DoorEventType> types = EnumSet.of(PUSH, KNOCK);
            Set<DoorState> targets = EnumSet.of(OPEN, LOCKED);
            factory.ignore(OPEN, types);
            factory.addTransition(CLOSED, targets, TURN_KEY, multipleArcHook);
            assertThat(List.of(types, targets))
                    .as("the caller's sets after ignore and addTransition")
                    .isEqualTo(List.of(Set.of(PUSH, KNOCK), Set.of(OPEN, LOCKED)));

            types.clear();
            targets.add(BROKEN);
            var table = factory.build(CLOSED);

            assertThat(table.findTransition(OPEN, KNOCK))
                    .as("findTransition(OPEN, KNOCK) after the caller has cleared types")
                    .isEqualTo(new Transition.Ignored<>(OPEN, KNOCK));
            assertThat(table.findTransition(CLOSED, TURN_KEY))
                    .as("findTransition(CLOSED, TURN_KEY) after the caller has modified targets")
                    .isEqualTo(new Transition.MultipleArc<>(CLOSED, TURN_KEY, Set.of(OPEN, LOCKED), multipleArcHook));
        }
    }

    @Nested
    @Step(number = 2, title = "Reject a duplicate transition")
    class Duplicates {
        private static final String DUPLICATE_RULE = "Rule 1: a duplicate transition is rejected";

        private final List<Consumer<TransitionTableBuilder<List<String>, DoorState, DoorState.DoorEventType, String>>>
                transitionAdders = List.of(
                        builder -> builder.addTransition(CLOSED, OPEN, PUSH, hook),
                        builder -> builder.addTransition(CLOSED, BROKEN, PUSH, hook),
                        builder -> builder.addTransition(CLOSED, Set.of(LOCKED), PUSH, multipleArcHook),
                        builder -> builder.ignore(CLOSED, Set.of(PUSH)));

        @Test
        void rejectsADuplicateTransitionOfAnyKind() {
            for (var addFirst : transitionAdders) {
                for (var addSecond : transitionAdders) {
                    factory = createFactory();
                    addFirst.accept(factory);
                    var first = factory.build(CLOSED).findTransition(CLOSED, PUSH);
                    factory.ignore(CLOSED, Set.of(KNOCK));

                    String rule =
                            DUPLICATE_RULE + ", even if it is identical or follows build(). The first is " + first;
                    assertThat(assertThrows(rule, IllegalArgumentException.class, () -> addSecond.accept(factory)))
                            .as("the message names the state and the event type")
                            .hasMessageContainingAll("CLOSED", "PUSH");
                    assertThat(factory.build(CLOSED).findTransition(CLOSED, PUSH))
                            .as("Rule 1: the factory keeps the earlier transition")
                            .isEqualTo(first);
                }
            }
        }

        @Test
        void keepsTheEarlierTransitionAfterADuplicate() {
            factory.ignore(CLOSED, Set.of(PUSH));

            for (var addDuplicate : transitionAdders) {
                assertThrows(DUPLICATE_RULE, IllegalArgumentException.class, () -> addDuplicate.accept(factory));
            }
            assertThrows(
                    DUPLICATE_RULE + ", even if ignore also has new types",
                    IllegalArgumentException.class,
                    () -> factory.ignore(CLOSED, new LinkedHashSet<>(List.of(PULL, PUSH, KNOCK))));
            assertThat(factory.build(CLOSED).findTransition(CLOSED, PUSH))
                    .as("findTransition(CLOSED, PUSH)")
                    .isEqualTo(new Transition.Ignored<>(CLOSED, PUSH));
        }

        @Test
        void acceptsTransitionsThatShareOnlyAStateOrAType() {
            factory.addTransition(CLOSED, OPEN, PUSH, hook);

            factory.addTransition(CLOSED, OPEN, PULL, hook);
            factory.addTransition(LOCKED, BROKEN, PUSH, hook);

            var table = factory.build(CLOSED);
            assertThat(table.findTransition(CLOSED, PULL))
                    .as("findTransition(CLOSED, PULL)")
                    .isNotNull();
            assertThat(table.findTransition(LOCKED, PUSH))
                    .as("findTransition(LOCKED, PUSH)")
                    .isNotNull();
        }

        @Test
        void namesTheDuplicateAmongSeveralIgnoredTypes() {
            for (DoorState.DoorEventType duplicate : DoorState.DoorEventType.values()) {
                factory = createFactory();
                factory.addTransition(LOCKED, OPEN, duplicate, hook);

                assertThat(assertThrows(
                                DUPLICATE_RULE + ", at any index of types",
                                IllegalArgumentException.class,
                                () -> factory.ignore(LOCKED, EnumSet.allOf(DoorState.DoorEventType.class))))
                        .as("the message names the state and the event type that already has a transition")
                        .hasMessageContainingAll("LOCKED", duplicate.name());
            }
        }
    }

    @Nested
    @Step(number = 3, title = "Make the table immutable")
    class Immutability {
        @Test
        void listsTransitionsInEnumOrder() {
            factory.from(LOCKED).ignore(KNOCK, PUSH);
            factory.from(CLOSED).ignore(TURN_KEY, KNOCK, PUSH, PULL);

            assertThat(factory.build(CLOSED).getTransitions())
                    .as("getTransitions()")
                    .extracting(transition -> transition.from() + " " + transition.on())
                    .containsExactly(
                            "CLOSED PUSH",
                            "CLOSED PULL",
                            "CLOSED TURN_KEY",
                            "CLOSED KNOCK",
                            "LOCKED PUSH",
                            "LOCKED KNOCK");
        }

        @Test
        void buildsAnEmptyTable() {
            assertThat(factory.build(CLOSED).getTransitions())
                    .as("getTransitions()")
                    .isEmpty();
        }

        @Test
        void isolatesABuiltTableFromLaterTransitions() {
            factory.from(CLOSED).on(PUSH, OPEN);
            var earlier = factory.build(CLOSED);
            factory.from(OPEN).on(PULL, CLOSED);
            factory.from(CLOSED).ignore(KNOCK);

            assertThat(earlier.findTransition(OPEN, PULL))
                    .as("Rule 1: a table never changes once it is built")
                    .isNull();
            assertThat(earlier.findTransition(CLOSED, KNOCK))
                    .as("Rule 1: a table is immutable, including the inner maps of its states")
                    .isNull();
            assertThat(earlier.getTransitions())
                    .as("Rule 1: the transitions of the earlier table")
                    .hasSize(1);
            assertThat(factory.build(CLOSED).getTransitions())
                    .as("the factory keeps its transitions after build()")
                    .hasSize(3);
        }

        @Test
        void getTransitionsDoesNotExposeMutableState() {
            factory.from(CLOSED).on(PUSH, OPEN);
            var table = factory.build(CLOSED);
            var transitions = table.getTransitions();

            Throwable rejection = captureThrowable(transitions::clear);

            assertThat(table.getTransitions())
                    .as("the transitions after clear(), which threw %s", rejection)
                    .hasSize(1);
        }

        @Test
        void listsAndFindsTransitionsAddedInAnyOrder() {
            List<Transition<String, Month, DayOfWeek, String>> expected = new ArrayList<>();
            for (Month state : Month.values()) {
                for (DayOfWeek type : DayOfWeek.values()) {
                    expected.add(new Transition.Ignored<>(state, type));
                }
            }
            var shuffled = new ArrayList<>(expected);
            Collections.shuffle(shuffled, new Random(Seeds.getFirstSeed()));
            TransitionTableBuilder<String, Month, DayOfWeek, String> builder = createFactory();
            shuffled.forEach(transition -> builder.ignore(transition.from(), Set.of(transition.on())));
            var table = builder.build(Month.JUNE);

            assertThat(table.getTransitions())
                    .as("getTransitions() is sorted by state and then by event type, in declaration order")
                    .containsExactlyElementsOf(expected);
            assertThat(expected.stream().map(transition -> table.findTransition(transition.from(), transition.on())))
                    .as("the result of findTransition for each declared pair")
                    .containsExactlyElementsOf(expected);
        }

        @Test
        void isolatesEachBuiltTableFromLaterBuilds() {
            factory.from(OPEN).ignore(PUSH);
            List<TransitionTable<?, DoorState, DoorState.DoorEventType, ?>> tables = new ArrayList<>();
            for (DoorState.DoorEventType type : List.of(PULL, TURN_KEY, KNOCK)) {
                tables.add(factory.build(CLOSED));
                factory.from(OPEN).on(type, BROKEN);
            }
            tables.add(factory.build(LOCKED));

            assertThat(tables.stream().map(table -> table.getTransitions().size()))
                    .as("Rule 1: the sizes of four tables, with one transition added between two builds")
                    .containsExactly(1, 2, 3, 4);
        }

        @Test
        void findTransitionDoesNotModifyTheTable() {
            factory.from(CLOSED).ignore(PUSH);
            var table = factory.build(CLOSED);
            long hashBefore = StateHasher.computeHash(table, _ -> false);

            assertThat(table.findTransition(OPEN, PUSH))
                    .as("a state that has no transitions")
                    .isNull();

            assertThat(StateHasher.computeHash(table, _ -> false))
                    .withFailMessage("Rule 1: threads share a table, so expected findTransition to leave its maps"
                            + " unchanged, but it modified one.")
                    .isEqualTo(hashBefore);
        }

        @Test
        void keepsItsOrderWhenACallerSortsTheResult() {
            factory.from(CLOSED).ignore(PUSH, PULL);
            var table = factory.build(CLOSED);
            var transitions = table.getTransitions();

            Throwable rejection = captureThrowable(() -> Collections.reverse(transitions));

            assertThat(table.getTransitions().stream().map(Transition::on))
                    .as("Rule 1: the event types after reversing an earlier result, which threw %s", rejection)
                    .containsExactly(PUSH, PULL);
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(StateMachineFactory.class).forbidDependenciesOnOtherExercises();
        }
    }
}
