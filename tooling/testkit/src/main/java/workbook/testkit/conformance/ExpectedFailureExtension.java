package workbook.testkit.conformance;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/** Inverts the result of each contract test that a {@link KnownDifference} names. */
final class ExpectedFailureExtension implements TestExecutionExceptionHandler, AfterTestExecutionCallback {
    private static final String FAILURE_KEY = "failed";

    @Override
    public void handleTestExecutionException(ExtensionContext test, Throwable failure) throws Throwable {
        if (findKnownDifference(test).isEmpty()) {
            throw failure;
        }
        getStore(test).put(FAILURE_KEY, failure);
    }

    @Override
    public void afterTestExecution(ExtensionContext test) {
        Optional<KnownDifference> difference = findKnownDifference(test);
        if (difference.isPresent() && getStore(test).get(FAILURE_KEY) == null) {
            throw new AssertionError("The real system passes this test, so the known difference \""
                    + difference.get().value() + "\" in " + RealSystemsPage.PATH + " is stale");
        }
    }

    private static Optional<KnownDifference> findKnownDifference(ExtensionContext test) {
        ExpectedDifferences annotation = findAnnotation(
                        test.getRequiredTestClass(), ExpectedDifferences.class, test.getEnclosingTestClasses())
                .orElseThrow();
        return DocumentedDifferencesCheck.findKnownDifferences(annotation.value()).stream()
                .filter(difference -> List.of(difference.fails())
                        .contains(test.getRequiredTestMethod().getName()))
                .findFirst();
    }

    private static ExtensionContext.Store getStore(ExtensionContext test) {
        return test.getStore(ExtensionContext.Namespace.create(ExpectedFailureExtension.class));
    }
}
