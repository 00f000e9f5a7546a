package workbook.actors;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.SystemEvent;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.testkit.Await;

/** Starts actor systems on real hosts with the workbook engine, and closes them after one test. */
final class ActorSystemFixture implements AutoCloseable {
    static final Address ANY_PORT = new Address("127.0.0.1", 0);
    static final ActorEngine ENGINE = ActorEngine.forName(ActorEngine.WORKBOOK);

    private final List<RealHost> hosts = new ArrayList<>();

    /** An actor system, its host, and the events that it has published. */
    record SystemNode(RealHost host, ActorSystem system, List<SystemEvent> systemEvents) {
        Address getAddress() {
            return system.getAddress().orElseThrow();
        }

        <N extends SystemEvent> N awaitSystemEvent(Class<N> eventType) {
            Await.waitUntil(
                    "the system publishes " + eventType.getSimpleName(),
                    () -> systemEvents.stream().anyMatch(eventType::isInstance));
            SystemEvent first = systemEvents.stream()
                    .filter(eventType::isInstance)
                    .findFirst()
                    .orElseThrow();
            systemEvents.remove(first);
            return eventType.cast(first);
        }
    }

    SystemNode startNode(ActorSystemSettings settings) {
        return startNode(RealHost.builder("node" + hosts.size()), settings);
    }

    SystemNode startNode(RealHost.Builder builder, ActorSystemSettings settings) {
        RealHost host = builder.start();
        hosts.add(host);
        SystemNode node = new SystemNode(host, ENGINE.start(host, settings), new CopyOnWriteArrayList<>());
        node.system().addEventListener(node.systemEvents()::add);
        return node;
    }

    @Override
    public void close() {
        hosts.forEach(RealHost::close);
    }
}
