package workbook.dispatch.shutdown;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.RegisterExtension;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.ErrorPolicy.ErrorAction;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandler;
import workbook.dispatch.fixtures.Failures;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.testkit.Await;

/** Runs exercise 2.5's tests with the handler on the thread of a real {@link AsyncDispatcher}. */
class ShutdownOnAsyncDispatcherTest extends ShutdownTest {
    @RegisterExtension
    static final ExecutionCondition SKIP_MODEL_CHECKS = test -> test.getTags().contains("lincheck")
            ? ConditionEvaluationResult.disabled("The model-checked tests create their own delegate")
            : ConditionEvaluationResult.enabled(null);

    /** Has no initializer, because the superclass's constructor calls {@link #createDelegate}. */
    private SteppedDispatcher steppedDispatcher;

    @Override
    ManualDispatcher createDelegate() {
        steppedDispatcher = new SteppedDispatcher();
        return steppedDispatcher;
    }

    @AfterEach
    void stopDispatcherThread() {
        steppedDispatcher.stop();
    }

    /** Passes each event to a real dispatcher when the test asks for it, and waits for the handler's outcome. */
    private static final class SteppedDispatcher extends ManualDispatcher {
        private final AtomicBoolean threadStarted = new AtomicBoolean();
        private final BlockingQueue<Optional<Throwable>> outcomes = new LinkedBlockingQueue<>();
        private volatile Dispatcher realDispatcher;

        @Override
        Dispatcher withHandler(EventHandler<Event<?>> handler) {
            realDispatcher = DispatchComponentFactory.createDispatcher(
                    event -> {
                        handler.handle(event);
                        outcomes.add(Optional.empty());
                    },
                    (_, error) -> {
                        outcomes.add(Optional.of(error));
                        return ErrorAction.CONTINUE;
                    });
            return super.withHandler(this::dispatchAndWait);
        }

        private void dispatchAndWait(Event<?> event) {
            if (!threadStarted.getAndSet(true)) {
                realDispatcher.start();
            }
            realDispatcher.post(event);
            Await.waitUntil(
                    "the event is handled or discarded",
                    () -> !outcomes.isEmpty() || realDispatcher.awaitTermination(Duration.ZERO));
            if (!outcomes.isEmpty()) {
                outcomes.remove().ifPresent(Failures::throwUnchecked);
            }
        }

        @Override
        public void stop() {
            super.stop();
            realDispatcher.stop();
        }
    }
}
