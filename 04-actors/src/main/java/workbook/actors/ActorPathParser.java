package workbook.actors;

import workbook.actors.api.ActorPath;
import workbook.actors.spi.PathParser;
import workbook.kit.Todo;
import workbook.kit.net.Address;

/** Exercise 4.8, step 1. Parses actor paths, which may be untrusted network input. Stateless, so thread-safe. */
public final class ActorPathParser implements PathParser {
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
        // TODO 4.8, step 1: Use a regular expression with named groups. About 38 lines.
        throw new Todo("4.8", "parse a path");
    }
}
