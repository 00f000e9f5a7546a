package workbook.cluster.internal.process;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import java.util.regex.Pattern;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;
import workbook.kit.net.Address;
import workbook.kit.spi.ClusterRoles;

/** Resolves the address that a node advertises, which can differ from its bind address. */
final class AdvertisedAddress {
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.*]|[^:]*):[^:]*");

    private AdvertisedAddress() {}

    /**
     * Parses {@code --advertise}, which is {@code HOST} or {@code HOST:PORT}. Port 0 in the result means the bound
     * port.
     *
     * @throws InvalidInputException if the host is malformed or is a wildcard
     */
    static Address of(ClusterRoles.Endpoint endpoint) {
        String text = endpoint.advertisedHost()
                .orElseGet(() -> isWildcard(endpoint.host()) ? findLocalAddress() : endpoint.host());
        Address address = HOST_AND_PORT.matcher(text).matches()
                ? Address.parse(text)
                : new Address(text.replaceAll("^\\[(.*)]$", "$1"), 0);
        if (!ClusterProtocol.isValidHost(address.host()) || isWildcard(address.host())) {
            throw new InvalidInputException("cannot advertise '" + TerminalText.escapeLine(text)
                    + "': specify an IP address or an ASCII host name that other machines can connect to");
        }
        return address;
    }

    static boolean isWildcard(String host) {
        return host.matches("0\\.0\\.0\\.0|\\[?[0:]*::[0:]*]?");
    }

    /** Returns this machine's IPv4 address. If there are several, the user must select one. */
    private static String findLocalAddress() {
        try {
            List<String> candidates = NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> address instanceof Inet4Address
                            && !address.isLoopbackAddress()
                            && !address.isLinkLocalAddress())
                    .map(InetAddress::getHostAddress)
                    .toList();
            if (candidates.size() > 1) {
                throw new InvalidInputException("this machine has several addresses, so select one with --advertise "
                        + String.join(" or ", candidates));
            }
            return candidates.isEmpty() ? "127.0.0.1" : candidates.get(0);
        } catch (SocketException e) {
            throw new InvalidInputException("cannot list this machine's addresses, so specify one with --advertise", e);
        }
    }
}
