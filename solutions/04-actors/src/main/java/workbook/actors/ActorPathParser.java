package workbook.actors;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.actors.api.ActorPath;
import workbook.actors.spi.PathParser;
import workbook.kit.net.Address;

/** Exercise 4.8, step 1. Parses actor paths, which may be untrusted network input. Stateless, so thread-safe. */
public final class ActorPathParser implements PathParser {
    // @drop patterns 1
    private static final String SYSTEM = "(?<system>[A-Za-z0-9][\\w-]*)";
    private static final String HOST = "(?<host>[\\w.-]+)";
    private static final String IPV6 = "\\[(?<ipv6>[\\w.%-]*:[\\w.:%-]*)]";
    private static final String ADDRESS = "@(" + HOST + "|" + IPV6 + "):0*(?<port>\\d{1,5})";
    private static final Pattern PATH =
            Pattern.compile(ActorPath.SCHEME + "://" + SYSTEM + "(" + ADDRESS + ")?/(?<names>.*)");
    private static final Pattern NAME = Pattern.compile("\\*|[A-Za-z0-9$][\\w.-]*");
    private static final int MAX_PORT = 65_535;

    // @end
    /**
     * Parses {@code workbook://system/user/a} or {@code workbook://system@host:port/user/a}.
     *
     * <ul>
     *   <li>ASCII only. The system is letters, digits, {@code -} and {@code _}, beginning with a letter or a digit.
     *   <li>The host is letters, digits and {@code -_.}, or an IPv6 address in brackets, which are not part of it.
     *       See {@link Address#isIpv6Literal}.
     *   <li>The port is digits, with any number of leading zeros. Its value is from 0 to 65535.
     *   <li>A name is {@code *}, or letters, digits and {@code -_.} after a first letter, digit or {@code $}.
     *   <li>The root has no names: {@code workbook://system/}. No other path ends in a slash.
     *   <li>A path may have tens of thousands of names.
     * </ul>
     *
     * @throws IllegalArgumentException for any other input; the exception's message contains {@code text}
     */
    @Override
    public ActorPath parse(String text) {
        // @todo parse 1 parse a path
        // @say Use a regular expression with named groups.
        Matcher path = PATH.matcher(text);
        if (!path.matches()) {
            throw createMalformedPathException(text);
        }
        return new ActorPath(path.group("system"), parseAddress(path), parseNames(path));
        // @end
    }
    // @drop parts 1

    private static Optional<Address> parseAddress(Matcher path) {
        if (path.group("port") == null) {
            return Optional.empty();
        }
        if (path.group("ipv6") != null && !Address.isIpv6Literal(path.group("ipv6"))) {
            throw createMalformedPathException(path.group());
        }
        String host = Objects.requireNonNullElse(path.group("host"), path.group("ipv6"));
        // @part port
        int port = Integer.parseInt(path.group("port"));
        if (port > MAX_PORT) {
            throw createMalformedPathException(path.group());
        }
        // @end
        return Optional.of(new Address(host, port));
    }

    private static List<String> parseNames(Matcher path) {
        String rest = path.group("names");
        List<String> names = rest.isEmpty() ? List.of() : List.of(rest.split("/", -1));
        if (!names.stream().allMatch(NAME.asMatchPredicate())) {
            throw createMalformedPathException(path.group());
        }
        return names;
    }

    private static IllegalArgumentException createMalformedPathException(String text) {
        return new IllegalArgumentException("malformed path, expected workbook://system@host:port/user/name: " + text);
    }
    // @end
}
