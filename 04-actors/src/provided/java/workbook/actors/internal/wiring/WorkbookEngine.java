package workbook.actors.internal.wiring;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.internal.LocalActorSystem;
import workbook.actors.internal.RemoteTransport;
import workbook.actors.internal.remote.CborCodec;
import workbook.actors.internal.remote.Remoting;
import workbook.kit.host.Host;

/** The actor engine that module 04 implements. Thread-safe. */
public final class WorkbookEngine implements ActorEngine {
    private final ActorComponentFactory factory = new ActorComponentFactory();
    private final Map<List<Class<?>>, CborCodec> codecs = new ConcurrentHashMap<>();

    @Override
    public String getName() {
        return WORKBOOK;
    }

    @Override
    public ActorSystem start(Host host, ActorSystemSettings settings) {
        if (settings.messageTypes().isEmpty()) {
            if (settings.bindAddress().isPresent()) {
                throw new IllegalArgumentException("A system with a bindAddress requires messageTypes");
            }
            return LocalActorSystem.start(settings.name(), host, factory, system -> RemoteTransport.NONE);
        }
        CborCodec codec = codecs.computeIfAbsent(settings.messageTypes(), CborCodec::new);
        return LocalActorSystem.start(
                settings.name(), host, factory, system -> Remoting.start(system, settings, codec));
    }
}
