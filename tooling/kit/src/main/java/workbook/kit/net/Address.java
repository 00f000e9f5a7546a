package workbook.kit.net;

import java.net.Inet6Address;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;

/** The host and port on which a node listens. */
public record Address(String host, int port) implements Comparable<Address> {
    private static final Comparator<Address> COMPARATOR =
            Comparator.comparing(Address::host).thenComparingInt(Address::port);
    private static final Pattern PATTERN =
            Pattern.compile("(?:\\[(?<v6>[\\w.%-]*:[\\w:.%-]+)]|(?<name>[\\p{L}\\p{N}_.-]+)):(?<port>\\d{1,9})");
    private static final String URL_PREFIX = "workbook://";
    public static final int MAX_PORT = 65_535;

    /**
     * Parses the format of {@link #toString}: {@code HOST:PORT}, with an IPv6 host in square brackets.
     *
     * @throws InvalidInputException if {@code text} has another format
     */
    public static Address parse(String text) {
        Matcher matcher = PATTERN.matcher(text);
        if (!matcher.matches()) {
            throw new InvalidInputException("'" + TerminalText.escapeLine(text)
                    + "' is not an address: write HOST:PORT, such as 127.0.0.1:7077 or [::1]:7077");
        }
        int port = Integer.parseInt(matcher.group("port"));
        if (port < 1 || port > MAX_PORT) {
            throw new InvalidInputException("'" + text + "' is not an address: the port must be from 1 to " + MAX_PORT);
        }
        return new Address(matcher.group("v6") != null ? matcher.group("v6") : matcher.group("name"), port);
    }

    /**
     * Parses the result of {@link #toUrl} or of {@link #toString}.
     *
     * @throws InvalidInputException if {@code text} has neither format
     */
    public static Address parseUrl(String text) {
        return parse(text.startsWith(URL_PREFIX) ? text.substring(URL_PREFIX.length()) : text);
    }

    /** Returns {@code workbook://HOST:PORT}, the counterpart of a {@code spark://} master URL. */
    public String toUrl() {
        return URL_PREFIX + this;
    }

    /** Whether {@code host} is an IPv6 address, with an optional {@code %zone}. It does no name look-up. */
    public static boolean isIpv6Literal(String host) {
        try {
            // ofLiteral rejects a zone that is not a local interface, but host may belong to another machine.
            Inet6Address.ofLiteral(host.replaceFirst("%[\\w.-]+$", ""));
            return true;
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    @Override
    public int compareTo(Address other) {
        return COMPARATOR.compare(this, other);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
