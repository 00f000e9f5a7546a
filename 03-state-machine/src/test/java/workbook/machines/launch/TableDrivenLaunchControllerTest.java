package workbook.machines.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.machines.launch.LaunchController.Action.*;
import static workbook.machines.launch.LaunchController.Input.*;
import static workbook.machines.launch.LaunchController.State.*;
import static workbook.testkit.ExceptionAssertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.ListAssert;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.machines.internal.model.LaunchModel;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Step;

@Exercise
@Tag("03")
@Tag("3.1")
class TableDrivenLaunchControllerTest {
    private static ListAssert<LaunchController.Action> assertThatActions(LaunchController.Input... inputs) {
        LaunchController launch = new TableDrivenLaunchController();
        return assertThat(Arrays.stream(inputs).map(launch::handleInput).toList())
                .as("the actions for the inputs %s", List.of(inputs));
    }

    /** Asserts that each of {@code rejected} throws after {@code history}, and that the state stays {@code state}. */
    private static void assertRejects(
            List<LaunchController.Input> history, LaunchController.State state, LaunchController.Input... rejected) {
        LaunchController launch = new TableDrivenLaunchController();
        history.forEach(launch::handleInput);
        for (int repetition = 0; repetition < 2; repetition++) {
            for (LaunchController.Input input : rejected) {
                String rule = "Rule 2: an event with no transition is an error, such as " + input + " after " + history;
                assertThat(assertThrows(rule, IllegalStateException.class, () -> launch.handleInput(input)))
                        .as("the message names the input and the state, which must be %s after %s", state, history)
                        .hasMessageContainingAll(input.name(), state.name());
            }
        }
    }

    @Nested
    @Step(number = 1, title = "Translate the flags into transitions")
    class ExistingBehavior {
        @Test
        void launchesAfterTheDownloadAndCleansUpAfterTheExit() {
            assertThatActions(DOWNLOADED, EXITED).containsExactly(LAUNCH, CLEAN_UP);
        }

        @Test
        void stopsARunningTaskThatIsKilled() {
            assertThatActions(DOWNLOADED, KILL).containsExactly(LAUNCH, STOP_AND_CLEAN_UP);
        }

        @Test
        void defersCleanUpDuringTheDownload() {
            assertThatActions(KILL).containsExactly(NOTHING);
        }

        @Test
        void ignoresAKillAfterTheExit() {
            assertThatActions(DOWNLOADED, EXITED, KILL).containsExactly(LAUNCH, CLEAN_UP, NOTHING);
        }

        @Test
        void throwsForAnInputWithNoTransition() {
            assertRejects(List.of(), DOWNLOADING, EXITED);
            assertRejects(List.of(KILL), CANCELLING, EXITED, KILL);
            assertRejects(List.of(DOWNLOADED), RUNNING, DOWNLOADED);
            assertRejects(List.of(DOWNLOADED, EXITED), DONE, DOWNLOADED, EXITED);
            assertRejects(List.of(DOWNLOADED, EXITED, KILL), DONE, DOWNLOADED, EXITED);
            assertRejects(List.of(DOWNLOADED, KILL), KILLED, DOWNLOADED, EXITED, KILL);
        }
    }

    @Nested
    @Step(number = 2, title = "Add the missing transition")
    class MissingCase {
        @Test
        void satisfiesInvariantsInEveryInputOrder() {
            LaunchModel.exploreStates(TableDrivenLaunchController::new).assertNoViolation();
        }

        @Test
        void declaresExactlySixDistinctTransitions() {
            assertThat(TableDrivenLaunchController.createRules())
                    .as("Rule 1: exactly one transition for each possible pair of a state and an input")
                    .extracting(rule -> rule.from() + " " + rule.on())
                    .doesNotHaveDuplicates()
                    .hasSize(6);
        }

        @Test
        void endsAsKilledWithoutStoppingAProcessThatNeverStarted() {
            assertThatActions(KILL, DOWNLOADED).containsExactly(NOTHING, CLEAN_UP);
            assertRejects(List.of(KILL, DOWNLOADED), KILLED, DOWNLOADED, EXITED, KILL);
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(TableDrivenLaunchController.class).forbidDependenciesOnOtherExercises();
        }
    }
}
