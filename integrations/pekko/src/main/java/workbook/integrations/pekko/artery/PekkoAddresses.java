package workbook.integrations.pekko.artery;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import workbook.kit.net.Address;

/** Converts addresses. Pekko's addresses are URI components, so an IPv6 host has square brackets. Thread-safe. */
public final class PekkoAddresses {
    private PekkoAddresses() {}

    /** Returns the host and port of {@code address}, or empty if it is local. */
    public static Optional<Address> fromPekko(org.apache.pekko.actor.Address address) {
        return address.getHost()
                .map(host -> host.startsWith("[") ? host.substring(1, host.length() - 1) : host)
                .map(host -> new Address(host, address.getPort().orElseThrow()));
    }

    public static String toUriHost(Address address) {
        return address.host().contains(":") ? "[" + address.host() + "]" : address.host();
    }

    /** Returns whether the host of {@code address} is valid in a URI. An underscore, for example, is not. */
    static boolean isValidUriHost(Address address) {
        try {
            return toUriHost(address).equals(new URI("pekko://" + toUriHost(address)).getHost());
        } catch (URISyntaxException malformed) {
            return false;
        }
    }
}
