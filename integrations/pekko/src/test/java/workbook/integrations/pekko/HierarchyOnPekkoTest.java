package workbook.integrations.pekko;

import org.junit.jupiter.api.extension.RegisterExtension;
import workbook.actors.HierarchyTest;
import workbook.actors.api.ActorSystem;
import workbook.kit.host.Host;
import workbook.testkit.conformance.ExpectedDifferences;

@ExpectedDifferences(ActorDifferencesTest.class)
class HierarchyOnPekkoTest extends HierarchyTest {
    @RegisterExtension
    final PekkoSystemExtension pekko = new PekkoSystemExtension();

    @Override
    protected ActorSystem createSystem(Host actorHost) {
        return pekko.startSystem(actorHost);
    }
}
