package workbook.integrations.pekko;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import workbook.actors.ActorTestBase;
import workbook.actors.MessageRecorder;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Props;
import workbook.actors.api.SupervisorStrategy;
import workbook.integrations.pekko.RemoteSystemsExtension.RemoteNode;
import workbook.kit.host.Host;
import workbook.kit.net.Address;
import workbook.testkit.Await;
import workbook.testkit.conformance.KnownDifference;
import workbook.testkit.conformance.KnownDifferences;

/** Verifies Pekko's behavior where it differs from the workbook engine. */
@KnownDifferences(
        value = "Pekko's actors",
        contracts = {
            ActorCellOnPekkoTest.class,
            HierarchyOnPekkoTest.class,
            SupervisionOnPekkoTest.class,
            RuntimeContractOnPekkoTest.class,
            ThreadSharingOnPekkoTest.class
        })
class ActorDifferencesTest extends ActorTestBase {
    private static final ActorSystemSettings CLIENT_SETTINGS =
            ActorSystemSettings.of("test").withMessageTypes(TextMessage.class);
    private static final ActorCommand THROW_EXCEPTION = context -> {
        throw new IOException();
    };

    record TextMessage(String text) {}

    @RegisterExtension
    final PekkoSystemExtension pekko = new PekkoSystemExtension();

    @RegisterExtension
    final RemoteSystemsExtension systems = new RemoteSystemsExtension();

    @Override
    protected ActorSystem createSystem(Host actorHost) {
        return pekko.startSystem(actorHost);
    }

    @Test
    @KnownDifference("Names")
    void allowsPunctuationInActorName() {
        String name = "-+:@&=,!~';*$";

        assertThat(createActor(name).path().name()).isEqualTo(name);
    }

    @Test
    @KnownDifference("Wildcards")
    void matchesWildcardWithinActorName() {
        createActor("worker-7");

        system.actorSelection("/user/w*-7").tell("found");

        awaitLogEntry("worker-7 found");
    }

    @Test
    @KnownDifference("Throughput")
    void usesDefaultThroughputOfFive() {
        assertThat(ConfigFactory.defaultReference().getInt("pekko.actor.default-dispatcher.throughput"))
                .isEqualTo(5);
    }

    @Test
    @KnownDifference("Restart")
    void runsPostStopOnRestartBeforeChildrenTerminate() {
        ActorRef parent = createActor("parent");
        CountDownLatch releaseLatch = blockActor(createChild(parent, "child"), context -> {});

        sendCommand(parent, THROW_EXCEPTION);
        awaitLogEntry("parent postStop");
        releaseLatch.countDown();
        awaitIdle(parent);

        assertThat(eventLog).endsWith("parent postStop", "child postStop", "parent constructor", "parent preStart");
    }

    @Test
    @KnownDifference(value = "The sender in `postStop`", fails = "clearsTheSenderBeforePostStopEvenAfterAFailure")
    void exposesSenderOfFailedMessageInPostStop() {
        Props senderRecordingProps = Props.of(() -> new ScriptedActor() {
            @Override
            public void postStop() {
                logEvent(sender().path().name());
            }
        });

        system.actorOf(senderRecordingProps, "a").tell(THROW_EXCEPTION, createActor("alice"));

        awaitLogEntry("a alice");
    }

    @Test
    @KnownDifference("A decider that throws")
    void restartsParentWhoseDeciderThrows() {
        Props throwingDeciderProps = Props.of(() -> new ScriptedActor() {
            @Override
            public SupervisorStrategy supervisorStrategy() {
                return SupervisorStrategy.ofDecider(cause -> {
                    throw new IllegalStateException();
                });
            }
        });
        ActorRef parent = system.actorOf(throwingDeciderProps, "parent");

        sendCommand(createChild(parent, "child"), THROW_EXCEPTION);
        awaitLogEntry("parent postStop");
        awaitIdle(parent);

        assertThat(eventLog).endsWith("parent constructor", "parent preStart");
    }

    @Test
    @KnownDifference("Periodic timers")
    void queuesPeriodicTimerMessagesWhileActorIsBusy() {
        Duration interval = Duration.ofMillis(1);
        MessageRecorder tickProbe = MessageRecorder.create(
                system, context -> context.timers().startTimerWithFixedDelay("k", "tick", interval));
        ActorRef actor = createActor("a");
        sendCommand(actor, context -> context.timers().startTimerWithFixedDelay("k", "tick", interval));

        Await.waitUntil("several ticks are queued while one message is processed", () -> {
            CountDownLatch releaseLatch = blockActor(actor, context -> {});
            eventLog.clear();
            actor.tell("before");
            tickProbe.drainMessages();
            tickProbe.takeNext(5);
            actor.tell("after");
            releaseLatch.countDown();
            awaitLogEntry("a after");
            var entries = eventLog.stream().toList();
            var between = entries.subList(entries.indexOf("a before"), entries.indexOf("a after"));
            return Collections.frequency(between, "a tick") > 1;
        });
    }

    @Test
    @KnownDifference("Host aliases")
    void dropsMessageAddressedToHostAlias() {
        RemoteNode server = systems.startSystem(
                CLIENT_SETTINGS
                        .withBindAddress(RemoteSystemsExtension.ANY_PORT)
                        .withAdvertisedAddress(new Address("localhost", 0)),
                null);
        RemoteNode client = systems.startSystem(CLIENT_SETTINGS, null);

        client.selectProbeOf(
                        server, new Address("127.0.0.1", server.getAddress().port()))
                .tell(new TextMessage("to IP address"));
        client.selectProbeOf(server).tell(new TextMessage("to host name"));

        assertThat(server.probe().takeNext().message()).isEqualTo(new TextMessage("to host name"));
        assertThat(server.probe().drainMessages()).isEmpty();
    }

    @Test
    @KnownDifference("Replies")
    void acceptsInboundConnectionsOnClientSystem() {
        RemoteNode server = systems.startSystem(CLIENT_SETTINGS.withBindAddress(RemoteSystemsExtension.ANY_PORT), null);
        RemoteNode client = systems.startSystem(CLIENT_SETTINGS, null);
        client.selectProbeOf(server)
                .tell(new TextMessage("hello"), client.probe().getRef());
        Address clientAddress =
                server.probe().takeNext().sender().path().address().orElseThrow();

        systems.startSystem(CLIENT_SETTINGS, null)
                .selectProbeOf(client, clientAddress)
                .tell(new TextMessage("from a third system"));

        assertThat(client.probe().takeNext().message()).isEqualTo(new TextMessage("from a third system"));
    }

    @Test
    @KnownDifference("Maximum message size")
    void limitsFrameSizeTo256KibByDefault() {
        assertThat(ConfigFactory.defaultReference().getBytes("pekko.remote.artery.advanced.maximum-frame-size"))
                .isEqualTo(256 << 10);
    }
}
