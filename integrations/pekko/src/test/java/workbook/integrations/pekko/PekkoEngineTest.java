package workbook.integrations.pekko;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import workbook.actors.ActorTestBase;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.Props;
import workbook.actors.api.SupervisorStrategy;
import workbook.actors.api.SystemEvent;
import workbook.kit.InvalidInputException;
import workbook.kit.host.Host;

/** Tests adapter behavior that the contract tests do not cover. */
class PekkoEngineTest extends ActorTestBase {
    @RegisterExtension
    final PekkoSystemExtension pekko = new PekkoSystemExtension();

    @Override
    protected ActorSystem createSystem(Host actorHost) {
        return pekko.startSystem(actorHost);
    }

    @Test
    void publishesSupervisorStrategyErrorAndKeepsRunning() {
        AssertionError thrown = new AssertionError("supervisorStrategy failed");
        ActorRef parent = system.actorOf(Props.of(() -> new ScriptedActor() {
            @Override
            public SupervisorStrategy supervisorStrategy() {
                throw thrown;
            }
        }));
        sendCommand(createChild(parent, "child"), context -> {
            throw new IOException();
        });

        awaitLogEntry("child postStop");
        assertThat(systemEvents).contains(new SystemEvent.ActorFailed(parent.path(), thrown));
        awaitIdle(createActor("another"));
    }

    @Test
    void disablesLoggingByDefault() {
        assertThat(PekkoEngine.createConfig("").getString("pekko.loglevel")).isEqualTo("OFF");
        assertThat(PekkoEngine.createConfig("info").getString("pekko.loglevel")).isEqualTo("info");
    }

    @Test
    void rejectsUnknownLogLevel() {
        assertThatThrownBy(() -> PekkoEngine.createConfig("yes"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("WORKBOOK_PEKKO_LOG", "'yes'");
    }
}
