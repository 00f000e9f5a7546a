package workbook.integrations.zookeeper;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;

/** Starts Curator's ZooKeeper server in this process. Thread-safe. */
final class EmbeddedZooKeeper {
    private static final String HOST = "127.0.0.1";
    private static final int ANY_PORT = 0;
    private static final int TICK_MILLIS = 250;

    private EmbeddedZooKeeper() {}

    /** Starts a server on loopback that stores data in {@code dataDirectory} and allows sessions of up to one hour. */
    static TestingServer start(Path dataDirectory) throws IOException {
        Map<String, Object> settings = Map.of("clientPortAddress", HOST, "maxSessionTimeout", "3600000");
        File directory = Files.createDirectories(dataDirectory).toFile();
        InstanceSpec spec =
                new InstanceSpec(directory, ANY_PORT, ANY_PORT, ANY_PORT, false, 1, TICK_MILLIS, 0, settings, HOST);
        try {
            return new TestingServer(spec, true);
        } catch (Exception e) {
            throw new IOException("cannot start a ZooKeeper server: " + e.getMessage(), e);
        }
    }
}
