package workbook.integrations.pekko;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Map;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.event.Logging;
import org.apache.pekko.serialization.Serialization;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.internal.remote.CborCodec;
import workbook.integrations.pekko.artery.ArteryRemoting;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;
import workbook.kit.host.Host;

/**
 * The engine for {@code --engine pekko}. Its systems use Pekko's threads, scheduler and sockets, so closing the
 * {@link Host} does not stop them: call {@code terminate} first. Thread-safe.
 */
public final class PekkoEngine implements ActorEngine {
    public static final String NAME = "pekko";

    private static final String LOG_VARIABLE = "WORKBOOK_PEKKO_LOG";

    @Override
    public String getName() {
        return NAME;
    }

    @Override
    public ActorSystem start(Host host, ActorSystemSettings settings) {
        Config config = createConfig(System.getenv().getOrDefault(LOG_VARIABLE, ""));
        if (!settings.messageTypes().isEmpty()) {
            return startWithRemoting(host, settings, config);
        }
        if (settings.bindAddress().isPresent()) {
            throw new IllegalArgumentException("bindAddress requires at least one entry in messageTypes");
        }
        var pekko =
                org.apache.pekko.actor.ActorSystem.create(settings.name(), config, PekkoEngine.class.getClassLoader());
        AdapterContext adapterContext = new AdapterContext(host, new SystemEventListeners(), _ -> {});
        return new PekkoSystem((ExtendedActorSystem) pekko, adapterContext, false);
    }

    /** Returns the base configuration. Validates {@code logLevel}, as Pekko prints a stack trace for an unknown one. */
    static Config createConfig(String logLevel) {
        String level = logLevel.isEmpty() ? "OFF" : logLevel;
        if (Logging.levelFor(level).isEmpty()) {
            throw new InvalidInputException(LOG_VARIABLE + " must be OFF, ERROR, WARNING, INFO or DEBUG, but was '"
                    + TerminalText.escapeLine(level) + "'");
        }
        return ConfigFactory.parseMap(Map.of("pekko.loglevel", level))
                .withFallback(ConfigFactory.parseResources(PekkoEngine.class, "actors.conf"));
    }

    private static ActorSystem startWithRemoting(Host host, ActorSystemSettings settings, Config config) {
        CborCodec codec = new CborCodec(settings.messageTypes());
        SystemEventListeners listeners = new SystemEventListeners();
        ArteryRemoting artery = new ArteryRemoting(host, settings, listeners::publishEvent);
        AdapterContext adapterContext = new AdapterContext(host, listeners, artery::monitorAddress);
        ExtendedActorSystem pekko = artery.start(
                config,
                system -> codec.createSerializer(
                        ref -> Serialization.serializedActorPath(PekkoRef.unwrap(ref)),
                        text -> adapterContext.wrapRef(system.provider().resolveActorRef(text))));
        return new PekkoSystem(pekko, adapterContext, settings.bindAddress().isPresent());
    }
}
