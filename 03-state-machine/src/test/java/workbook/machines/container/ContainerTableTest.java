package workbook.machines.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.machines.internal.table.DenseTransitionTable;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.table.Transition;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Step;

@Exercise
@Tag("03")
@Tag("3.10")
class ContainerTableTest {
    @Nested
    @Step(number = 1, title = "Find the missing transition")
    class MissingTransitionCheck {
        @Test
        void cleansUpATaskInEveryEventOrder() {
            ContainerModel.exploreStates(ContainerModel.ProcessKind.TASK).assertNoViolation();
        }
    }

    @Nested
    @Step(number = 2, title = "Find the wrongly ignored event")
    class IgnoredEventCheck {
        @Test
        void stopsALongRunningServiceInEveryEventOrder() {
            ContainerModel.exploreStates(ContainerModel.ProcessKind.SERVICE).assertNoViolation();
        }

        @Test
        void ignoresOnlyPossibleEvents() {
            Set<String> possiblePairs = new HashSet<>();
            for (ContainerModel.ProcessKind kind : ContainerModel.ProcessKind.values()) {
                ContainerModel.exploreStates(kind, (from, on, to) -> possiblePairs.add(on + " at " + from))
                        .assertNoViolation();
            }

            assertThat(MachineComponentFactory.buildContainerTable().getTransitions().stream()
                            .filter(this::hasNoEffect)
                            .map(ignored -> ignored.on() + " at " + ignored.from())
                            .filter(pair -> !possiblePairs.contains(pair)))
                    .as("Rule 2: the ignored events that occur in no event order, and so must have no transition")
                    .isEmpty();
        }

        /** An arc to its own source state whose hook makes no call also ignores its event. */
        private boolean hasNoEffect(
                Transition<ContainerHost, ContainerState, ContainerEventType, ContainerEventType> transition) {
            if (!transition.targets().equals(Set.of(transition.from()))) {
                return false;
            }
            List<Method> hostCalls = new ArrayList<>();
            ContainerHost host = (ContainerHost) Proxy.newProxyInstance(
                    ContainerHost.class.getClassLoader(),
                    new Class<?>[] {ContainerHost.class},
                    (_, method, _) -> hostCalls.add(method));
            MachineComponentFactory.createMachine(
                            new DenseTransitionTable<>(transition.from(), List.of(transition)), host, (_, _, _) -> {})
                    .doTransition(transition.on(), transition.on());
            return hostCalls.isEmpty();
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(ContainerTable.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls();
        }
    }
}
