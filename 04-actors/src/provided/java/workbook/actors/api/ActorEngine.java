package workbook.actors.api;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import workbook.kit.InvalidInputException;
import workbook.kit.host.Host;
import workbook.kit.spi.ClusterRoles;

/** Creates any number of actor systems. Thread-safe. */
public interface ActorEngine {
    /** The name of the engine that module 04 implements. */
    String WORKBOOK = ClusterRoles.WORKBOOK_ENGINE;

    /** Returns the value of {@code --engine} that selects this engine. */
    String getName();

    /**
     * Starts a system that takes its threads, clock and network from {@code host}.
     *
     * @throws InvalidInputException if the system cannot listen on its bind address
     */
    ActorSystem start(Host host, ActorSystemSettings settings);

    /** Returns the engine named {@code name}. The class path lookup is slow, so cache the result. */
    static ActorEngine forName(String name) {
        List<String> engineNames = new ArrayList<>();
        for (ActorEngine engine : ServiceLoader.load(ActorEngine.class, ActorEngine.class.getClassLoader())) {
            if (engine.getName().equals(name)) {
                return engine;
            }
            engineNames.add(engine.getName());
        }
        throw new InvalidInputException(
                "there is no actor engine named " + name + "; choose from " + String.join(", ", engineNames));
    }
}
