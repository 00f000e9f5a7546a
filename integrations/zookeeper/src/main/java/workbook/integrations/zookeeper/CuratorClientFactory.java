package workbook.integrations.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.framework.state.SessionConnectionStateErrorPolicy;
import org.apache.curator.retry.RetryUntilElapsed;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;
import workbook.kit.InvalidInputException;
import workbook.kit.zookeeper.ZooKeeperSettings;

/** Creates the ZooKeeper client of a master. Thread-safe. */
final class CuratorClientFactory {
    static final String AUTH_SCHEME = "digest";

    private static final int MIN_CONNECT_TIMEOUT_SECONDS = 10;
    private static final int MAX_CONNECT_TIMEOUT_SECONDS = 40;
    private static final int RETRY_DELAY_MILLIS = 250;
    private static final String HMAC = "HmacSHA256";

    /** The member list is one response, which at its maximum size exceeds ZooKeeper's default limit of 1 MiB. */
    private static final int MAX_RESPONSE_BYTES = 8 << 20;

    /** Restricts the znodes under {@code root}. Its ancestors stay open, so other clusters can use sibling chroots. */
    private record CreatorOnlyAclProvider(String root) implements ACLProvider {
        @Override
        public List<ACL> getDefaultAcl() {
            return ZooDefs.Ids.CREATOR_ALL_ACL;
        }

        @Override
        public List<ACL> getAclForPath(String path) {
            return (path + "/").startsWith(root + "/") ? getDefaultAcl() : ZooDefs.Ids.OPEN_ACL_UNSAFE;
        }
    }

    private CuratorClientFactory() {}

    /**
     * Returns a connected client.
     *
     * @throws InvalidInputException if no server responds within the connect timeout
     */
    static CuratorFramework createClient(ZooKeeperSettings settings, Optional<String> token)
            throws InterruptedException {
        CuratorFramework client = createBuilder(settings, token).build();
        client.start();
        try {
            // The client divides the session timeout among the servers, and tries each for that duration.
            int seconds = Math.clamp(
                    settings.sessionTimeout().toSeconds(), MIN_CONNECT_TIMEOUT_SECONDS, MAX_CONNECT_TIMEOUT_SECONDS);
            if (!client.blockUntilConnected(seconds, TimeUnit.SECONDS)) {
                throw new InvalidInputException("cannot connect to ZooKeeper at " + settings.formatServers()
                        + " within " + seconds + " s; see docs/integrations.md for how to start it");
            }
            return client;
        } catch (InterruptedException | RuntimeException e) {
            client.close();
            throw e;
        }
    }

    private static CuratorFrameworkFactory.Builder createBuilder(ZooKeeperSettings settings, Optional<String> token) {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false");
        config.setProperty(ZKClientConfig.JUTE_MAXBUFFER, String.valueOf(MAX_RESPONSE_BYTES));
        int timeout = (int) settings.sessionTimeout().toMillis();
        CuratorFrameworkFactory.Builder builder = CuratorFrameworkFactory.builder()
                .connectString(settings.formatServers())
                // Otherwise Curator switches to the ensemble's internal addresses.
                .ensembleTracker(false)
                .zkClientConfig(config)
                .sessionTimeoutMs(timeout)
                .connectionTimeoutMs(timeout)
                .retryPolicy(new RetryUntilElapsed(timeout, RETRY_DELAY_MILLIS))
                // Keep leadership during a short outage. The lease limits how long that is safe.
                .connectionStateErrorPolicy(new SessionConnectionStateErrorPolicy())
                .defaultData(new byte[0]);
        String root = ZNodeLayout.getRootPath(settings);
        token.ifPresent(secret -> builder.authorization(AUTH_SCHEME, deriveCredentials(secret, root))
                .aclProvider(new CreatorOnlyAclProvider(root)));
        return builder;
    }

    /** Derives the password from {@code token} with an HMAC, because ZooKeeper sends passwords in plain text. */
    static byte[] deriveCredentials(String token, String root) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(token.getBytes(UTF_8), HMAC));
            byte[] password = mac.doFinal(("zookeeper " + root).getBytes(UTF_8));
            return ("workbook:" + HexFormat.of().formatHex(password)).getBytes(UTF_8);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot initialize " + HMAC, e);
        }
    }
}
