package workbook.integrations.pekko;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import workbook.actors.WorkbookEngineOnly;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.kit.host.Host;
import workbook.testkit.Await;

/** Starts and terminates the Pekko systems of one test, and skips {@link WorkbookEngineOnly} tests. */
final class PekkoSystemExtension implements ExecutionCondition, AfterEachCallback {
    private static final ActorEngine ENGINE = ActorEngine.forName(PekkoEngine.NAME);

    private final List<ActorSystem> systems = new ArrayList<>();

    ActorSystem startSystem(Host host) {
        return startSystem(host, ActorSystemSettings.of("test"));
    }

    ActorSystem startSystem(Host host, ActorSystemSettings settings) {
        ActorSystem system = ENGINE.start(host, settings);
        systems.add(system);
        return system;
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), WorkbookEngineOnly.class)
                ? ConditionEvaluationResult.disabled("Tests a class of the workbook engine directly")
                : ConditionEvaluationResult.enabled("Uses only the actor API");
    }

    @Override
    public void afterEach(ExtensionContext context) {
        systems.forEach(system -> Await.waitUntil("Pekko terminates", system.terminate()::isDone));
    }
}
