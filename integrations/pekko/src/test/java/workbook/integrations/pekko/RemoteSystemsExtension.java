package workbook.integrations.pekko;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import workbook.actors.MessageRecorder;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorSelection;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.SystemEvent;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.testkit.Await;

/** Starts Pekko systems with remoting for one test, each on its own host. */
public final class RemoteSystemsExtension implements AfterEachCallback {
    public static final Address ANY_PORT = new Address("127.0.0.1", 0);

    /** An actor system, an actor that records its messages, and the system events published so far. */
    public record RemoteNode(ActorSystem system, MessageRecorder probe, List<SystemEvent> systemEvents) {
        public Address getAddress() {
            return system.getAddress().orElseThrow();
        }

        public ActorSelection selectProbeOf(RemoteNode other) {
            return selectProbeOf(other, other.getAddress());
        }

        public ActorSelection selectProbeOf(RemoteNode other, Address address) {
            ActorPath localPath = other.probe.getRef().path();
            return system.actorSelection(new ActorPath(localPath.system(), Optional.of(address), localPath.names()));
        }

        public <N extends SystemEvent> N awaitFirstEvent(Class<N> eventType) {
            Await.waitUntil(
                    "a " + eventType.getSimpleName(),
                    () -> systemEvents.stream().anyMatch(eventType::isInstance));
            return eventType.cast(systemEvents.stream()
                    .filter(eventType::isInstance)
                    .findFirst()
                    .orElseThrow());
        }
    }

    private final PekkoSystemExtension pekko = new PekkoSystemExtension();
    private final List<RealHost> hosts = new ArrayList<>();

    public RemoteNode startSystem(ActorSystemSettings settings, @Nullable String token) {
        RealHost host = RealHost.builder("node" + hosts.size()).token(token).start();
        hosts.add(host);
        ActorSystem system = pekko.startSystem(host, settings);
        RemoteNode node = new RemoteNode(system, MessageRecorder.create(system), new CopyOnWriteArrayList<>());
        system.addEventListener(node.systemEvents()::add);
        return node;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        pekko.afterEach(context);
        hosts.forEach(RealHost::close);
    }
}
