package workbook.testkit;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/**
 * Skips the remaining exercises of a plain {@code mvn test} after the first one that fails, so that the output ends
 * with the next task. After a {@code Todo} it also skips that exercise's remaining tests. It skips no test that was
 * selected with {@code -Dgroups}, with {@code -Dtest} or in an IDE.
 */
public final class FailFastExtension implements ExecutionCondition, TestWatcher {
    /** The JUnit configuration parameter that the student's build sets. */
    public static final String IN_ORDER_PARAMETER = "workbook.inOrder";

    private static final String FIRST_FAILURE_KEY = "first failure";

    private record FirstFailure(String exercise, boolean unimplemented) {
        boolean shouldSkip(ExtensionContext context) {
            return unimplemented || !findExerciseId(context).equals(Optional.of(exercise));
        }
    }

    @Override
    public void testFailed(ExtensionContext test, @Nullable Throwable cause) {
        boolean unimplemented =
                cause instanceof ExerciseFailedError failure && failure.getKind() == ExerciseFailedError.Kind.TODO;
        findExerciseId(test)
                .ifPresent(id -> getRootStore(test).put(FIRST_FAILURE_KEY, new FirstFailure(id, unimplemented)));
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        FirstFailure firstFailure = getRootStore(context).get(FIRST_FAILURE_KEY, FirstFailure.class);
        boolean inOrder = context.getConfigurationParameter(IN_ORDER_PARAMETER).isPresent()
                && context.getConfigurationParameter("groups").isEmpty()
                && context.getConfigurationParameter("test").isEmpty();
        return inOrder && firstFailure != null && firstFailure.shouldSkip(context)
                ? ConditionEvaluationResult.disabled("Exercise " + firstFailure.exercise() + " must pass first")
                : ConditionEvaluationResult.enabled(null);
    }

    private static Optional<String> findExerciseId(ExtensionContext context) {
        return ExerciseExtension.findExerciseId(context.getTags().stream());
    }

    private static ExtensionContext.Store getRootStore(ExtensionContext context) {
        return context.getRoot().getStore(ExtensionContext.Namespace.create(FailFastExtension.class));
    }
}
