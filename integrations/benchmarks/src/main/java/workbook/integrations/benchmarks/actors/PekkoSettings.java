package workbook.integrations.benchmarks.actors;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;

/** The Pekko configurations used as baselines. All other settings have Pekko's default values. */
final class PekkoSettings {
    static final Config DEFAULTS = ConfigFactory.parseString("""
            pekko.loglevel = ERROR
            pekko.log-dead-letters = off
            """);

    /** Matches the workbook engine: high {@code throughput}, one thread per processor, a single-consumer queue. */
    static final Config TUNED = ConfigFactory.parseString("""
            pekko.actor {
              default-dispatcher.throughput = 64
              default-dispatcher.fork-join-executor { parallelism-min = 2, parallelism-factor = 1 }
              default-mailbox.mailbox-type = org.apache.pekko.dispatch.SingleConsumerOnlyUnboundedMailbox
            }
            """).withFallback(DEFAULTS);

    /**
     * Artery on the loopback interface. Artery compresses frequent actor paths and class manifests after one minute by
     * default. The shorter interval enables compression during the warm-up.
     */
    static final Config REMOTE = ConfigFactory.parseString("""
            pekko.actor.provider = remote
            pekko.actor.serialization-bindings { "%s" = jackson-cbor }
            pekko.remote.artery {
              canonical { hostname = 127.0.0.1, port = 0 }
              advanced.compression.actor-refs.advertisement-interval = 1s
              advanced.compression.manifests.advertisement-interval = 1s
            }
            """.formatted(RemoteBenchmarkMessage.class.getName()))
            .withFallback(DEFAULTS);

    private PekkoSettings() {}
}
