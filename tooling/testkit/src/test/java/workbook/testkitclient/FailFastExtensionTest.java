package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.Map;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;
import workbook.kit.Todo;
import workbook.testkit.Exercise;
import workbook.testkit.ExerciseClassOrderer;
import workbook.testkit.FailFastExtension;

class FailFastExtensionTest {
    @Test
    void stopsAtFirstTodoOfFirstFailingExercise() {
        assertThat(runExercises(Map.of(FailFastExtension.IN_ORDER_PARAMETER, "true"))
                        .getFailures())
                .extracting(TestExecutionSummary.Failure::getException)
                .satisfiesExactly(
                        assertionError -> assertThat(assertionError).hasMessageContaining("9.9 fails an assertion"),
                        todo -> assertThat(todo).hasMessageContainingAll("Exercise 9.9 ", "first task"));
    }

    @Test
    void runsAllTestsWhenFilteredOrDisabled() {
        assertThat(runExercises(Map.of(FailFastExtension.IN_ORDER_PARAMETER, "true", "groups", "09"))
                        .getFailures())
                .hasSize(6);
        assertThat(runExercises(Map.of()).getFailures()).hasSize(6);
    }

    private static TestExecutionSummary runExercises(Map<String, String> parameters) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectClass(SecondExercise.class), selectClass(FirstExercise.class))
                                .filters(EngineFilter.includeEngines("junit-jupiter"))
                                .enableImplicitConfigurationParameters(false)
                                .configurationParameter(
                                        ClassOrderer.DEFAULT_ORDER_PROPERTY_NAME, ExerciseClassOrderer.class.getName())
                                .configurationParameters(parameters)
                                .build(),
                        listener);
        return listener.getSummary();
    }

    @Exercise
    @TestMethodOrder(MethodOrderer.MethodName.class)
    abstract static class UnsolvedExercise {
        abstract String getExerciseId();

        @Test
        void failsAssertion() {
            throw new AssertionError(getExerciseId() + " fails an assertion");
        }

        @Test
        void throwsFirstTodo() {
            throw new Todo(getExerciseId(), "first task");
        }

        @Test
        void throwsSecondTodo() {
            throw new Todo(getExerciseId(), "second task");
        }
    }

    @Tag("9.9")
    static class FirstExercise extends UnsolvedExercise {
        @Override
        String getExerciseId() {
            return "9.9";
        }
    }

    @Tag("9.10")
    static class SecondExercise extends UnsolvedExercise {
        @Override
        String getExerciseId() {
            return "9.10";
        }
    }
}
