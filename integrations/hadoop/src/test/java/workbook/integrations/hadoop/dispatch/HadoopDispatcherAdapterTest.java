package workbook.integrations.hadoop.dispatch;

import org.apache.hadoop.yarn.event.NonExitingAsyncDispatcher;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.RegisterExtension;
import workbook.dispatch.AsyncDispatcherTest;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.ErrorPolicy;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandler;
import workbook.dispatch.EventQueue;
import workbook.testkit.conformance.ExpectedDifferences;

/** Runs the tests of exercise 2.2 on Hadoop's dispatcher, which uses its own queue. */
@ExpectedDifferences(DispatcherDifferencesTest.class)
class HadoopDispatcherAdapterTest extends AsyncDispatcherTest {
    @RegisterExtension
    static final ExecutionCondition SKIP_MODEL_CHECKS = test -> test.getTags().contains("lincheck")
            ? ConditionEvaluationResult.disabled("The model checker times out in Hadoop's code")
            : ConditionEvaluationResult.enabled(null);

    @RegisterExtension
    static final ExecutionCondition NEEDS_INJECTED_QUEUE = test -> test.getTestMethod()
                    .filter(method -> method.getName().equals("anEventStillQueuedAtStopIsNotHandledByAWaitingThread"))
                    .isPresent()
            ? ConditionEvaluationResult.disabled("The test cannot suspend a thread inside Hadoop's own queue")
            : ConditionEvaluationResult.enabled(null);

    @RegisterExtension
    static final ExecutionCondition NEEDS_ACTION_PER_ERROR = test -> test.getTestMethod()
                    .filter(method -> method.getName().equals("appliesThePolicy_sActionForEachError"))
                    .isPresent()
            ? ConditionEvaluationResult.disabled("Hadoop's exit-on-error flag cannot be set again once it is cleared")
            : ConditionEvaluationResult.enabled(null);

    @Override
    protected Dispatcher createDispatcher(EventQueue queue, EventHandler<Event<?>> handler, ErrorPolicy policy) {
        return new HadoopDispatcherAdapter(new NonExitingAsyncDispatcher(), handler, policy);
    }
}
