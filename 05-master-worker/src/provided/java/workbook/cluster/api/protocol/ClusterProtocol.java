package workbook.cluster.api.protocol;

import java.util.List;
import java.util.regex.Pattern;
import workbook.actors.api.ActorPath;
import workbook.kit.net.Address;

/** The actor names, actor paths and message types that the nodes of a cluster share. */
public final class ClusterProtocol {
    public static final String SYSTEM_NAME = "cluster";
    public static final String MASTER = "master";
    public static final String WORKER = "worker";
    public static final String HOST_PAUSE_ACTOR = "host-pause";
    public static final String LEADER_PROXY = "leader-proxy";

    /** A placeholder for the current leader's address. The local {@link #LEADER_PROXY} forwards to the leader. */
    public static final Address LEADER = new Address("leader", 0);

    /** The message types for membership and resource allocation, excluding task and transfer messages. */
    public static final List<Class<?>> MESSAGE_TYPES = List.of(
            MasterMessage.class, WorkerMessage.class, AppMessage.class, PauseHost.class, LeaderDiscoveryMessage.class);

    private static final Pattern HOST_PATTERN = Pattern.compile("[A-Za-z0-9._:%-]{1,253}");
    private static final Pattern LOOPBACK_PATTERN = Pattern.compile("(?i)localhost|127(\\.\\d+){3}|[0:]*:0*1");

    private ClusterProtocol() {}

    /** Returns whether {@code host} contains only the characters of an IP address or an ASCII host name. */
    public static boolean isValidHost(String host) {
        return HOST_PATTERN.matcher(host).matches();
    }

    /** Returns whether {@code host} is {@code localhost} or a loopback address. Performs no DNS lookup. */
    public static boolean isLoopback(String host) {
        return LOOPBACK_PATTERN.matcher(host).matches();
    }

    public static ActorPath getMasterPath(Address address) {
        return address.equals(LEADER)
                ? ActorPath.ofLocal(SYSTEM_NAME, "user", LEADER_PROXY)
                : ActorPath.ofRemote(SYSTEM_NAME, address, "user", MASTER);
    }

    /** Returns the path of the actor on {@code worker} that handles {@link PauseHost}. */
    public static ActorPath getHostPausePath(Address worker) {
        return ActorPath.ofRemote(SYSTEM_NAME, worker, "user", HOST_PAUSE_ACTOR);
    }
}
