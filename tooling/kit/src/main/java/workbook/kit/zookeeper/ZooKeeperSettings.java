package workbook.kit.zookeeper;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;
import workbook.kit.net.Address;

/**
 * The connection settings of the ZooKeeper ensemble that masters use for leader election.
 *
 * @param chroot empty, or a path such as {@code /class-a} that isolates this cluster's znodes
 * @param sessionTimeout the time without a heartbeat after which ZooKeeper expires a master's session
 */
public record ZooKeeperSettings(List<Address> servers, String chroot, Duration sessionTimeout) {
    private static final int MAX_CHROOT_LENGTH = 200;

    /** ZooKeeper rejects most characters from U+D800 upward. */
    private static final String LETTER = "[\\p{L}\\p{N}_&&[\\x00-\\x{D7FF}]]";

    private static final Pattern CHROOT = Pattern.compile("(?!/zookeeper(/|$))(/" + LETTER + "[" + LETTER + ".-]*)*");

    /**
     * Parses a ZooKeeper connect string: {@code HOST:PORT,HOST:PORT/chroot}.
     *
     * @throws InvalidInputException if {@code text} is malformed or {@code timeout} is out of range
     */
    public static ZooKeeperSettings parse(String text, Duration timeout) {
        int slash = (text + "/").indexOf('/');
        List<Address> servers = Stream.of(text.substring(0, slash).split(",", -1))
                .map(Address::parse)
                .toList();
        String chroot = text.substring(slash).replaceAll("/$", "");
        if (chroot.length() > MAX_CHROOT_LENGTH || !CHROOT.matcher(chroot).matches()) {
            throw new InvalidInputException(
                    "'" + TerminalText.escapeLine(chroot) + "' is not a valid chroot: use up to " + MAX_CHROOT_LENGTH
                            + " letters, digits and _.-/, such as /class-a, outside /zookeeper");
        }
        if (timeout.compareTo(Duration.ofSeconds(1)) < 0 || timeout.compareTo(Duration.ofHours(1)) > 0) {
            throw new InvalidInputException("--zookeeper-timeout must be from 1 second to 1 hour");
        }
        return new ZooKeeperSettings(servers, chroot, timeout);
    }

    /** Returns the comma-separated server addresses, without the chroot. */
    public String formatServers() {
        return servers.stream().map(Address::toString).collect(Collectors.joining(","));
    }

    @Override
    public String toString() {
        return formatServers() + chroot;
    }
}
