package workbook.integrations.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.ACL;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.MemberId;
import workbook.cluster.api.protocol.WorkerId;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;
import workbook.kit.net.Address;
import workbook.kit.zookeeper.ZooKeeperSettings;

/**
 * The znodes of one cluster. Thread-safe.
 *
 * <pre>
 * CHROOT/workbook/format      the version of this layout
 *                 /term       its znode version is the term number
 *                 /election/  an ephemeral latch node for each master
 *                 /members/   an empty znode for each worker and application
 * </pre>
 */
final class ZNodeLayout {
    private static final byte[] FORMAT = "workbook recovery store, version 1".getBytes(UTF_8);
    private static final byte[] EMPTY = {};
    private static final Pattern MEMBER_NAME = Pattern.compile("(worker|app)-(\\d+)-(.+)-(\\d+)");

    private final CuratorFramework client;
    private final String root;
    private final boolean aclRequired;

    /** If {@code aclRequired} is set, every znode must deny access to clients without the join token. */
    ZNodeLayout(CuratorFramework client, ZooKeeperSettings settings, boolean aclRequired) {
        this.client = client;
        this.root = getRootPath(settings);
        this.aclRequired = aclRequired;
    }

    static String getRootPath(ZooKeeperSettings settings) {
        return settings.chroot() + "/workbook";
    }

    String getTermPath() {
        return root + "/term";
    }

    String getElectionPath() {
        return root + "/election";
    }

    String getMemberPath(MemberId member) {
        return getMembersPath() + "/" + formatNodeName(member);
    }

    static String formatNodeName(MemberId member) {
        return (member instanceof WorkerId ? "worker-" : "app-") + member.incarnation() + "-"
                + member.address().host() + "-" + member.address().port();
    }

    /** Accepts only the exact output of {@link #formatNodeName}, because any other name could never be deleted. */
    static Optional<MemberId> parseNodeName(String name) {
        Matcher parts = MEMBER_NAME.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        try {
            Address address = new Address(parts.group(3), Integer.parseInt(parts.group(4)));
            long incarnation = Long.parseLong(parts.group(2));
            MemberId member = parts.group(1).equals("worker")
                    ? new WorkerId(address, incarnation)
                    : new AppId(address, incarnation);
            return Optional.of(member).filter(parsed -> formatNodeName(parsed).equals(name));
        } catch (IllegalArgumentException outOfRange) {
            return Optional.empty();
        }
    }

    /**
     * Creates the znodes that do not exist.
     *
     * @throws InvalidInputException if the existing znodes belong to another cluster or format version
     */
    void createMissingNodes() throws Exception {
        String format = root + "/format";
        try {
            ensureNode(root, EMPTY);
            ensureNode(format, FORMAT);
            if (!Arrays.equals(client.getData().forPath(format), FORMAT)) {
                throw createInvalidStoreError("is corrupt, or is not a version 1 store");
            }
            for (String path : List.of(getTermPath(), getElectionPath(), getMembersPath())) {
                ensureNode(path, EMPTY);
            }
        } catch (KeeperException.NoAuthException denied) {
            throw new InvalidInputException(
                    "ZooKeeper denied access to " + root
                            + ": pass the --token of the cluster that is stored there, or use another chroot",
                    denied);
        }
    }

    Set<MemberId> readMembers() throws Exception {
        Set<MemberId> members = new HashSet<>();
        for (String name : client.getChildren().forPath(getMembersPath())) {
            members.add(parseNodeName(name)
                    .orElseThrow(() -> createInvalidStoreError(
                            "contains the invalid member znode '" + TerminalText.escapeLine(name) + "'")));
        }
        return members;
    }

    private String getMembersPath() {
        return root + "/members";
    }

    private void ensureNode(String path, byte[] data) throws Exception {
        try {
            client.create().creatingParentsIfNeeded().forPath(path, data);
        } catch (KeeperException.NodeExistsException alreadyExists) {
            List<ACL> acl = client.getACL().forPath(path);
            if (aclRequired
                    && !(acl.size() == 1 && acl.get(0).getId().getScheme().equals(CuratorClientFactory.AUTH_SCHEME))) {
                throw createInvalidStoreError("was created without a token, and is open to other clients");
            }
        }
    }

    private InvalidInputException createInvalidStoreError(String reason) {
        return new InvalidInputException(
                root + " in ZooKeeper " + reason + "; it was not modified, so delete it or use another chroot");
    }
}
