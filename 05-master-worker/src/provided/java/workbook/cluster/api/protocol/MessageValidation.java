package workbook.cluster.api.protocol;

import java.time.Duration;
import java.util.regex.Pattern;
import workbook.kit.net.Address;

/**
 * Validation for the constructors of protocol records. A malformed message fails during deserialization, so no actor
 * receives it.
 */
final class MessageValidation {
    private static final Pattern NAME_PATTERN = Pattern.compile("[A-Za-z0-9._-]{1,64}");
    private static final Pattern REASON_PATTERN = Pattern.compile("\\p{Print}{1,300}");

    private MessageValidation() {}

    static void checkArgument(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }

    static void checkAddress(Address address) {
        checkArgument(ClusterProtocol.isValidHost(address.host()), "host must be an IP address or an ASCII host name");
        checkArgument(
                address.port() >= 0 && address.port() <= Address.MAX_PORT,
                "port must be from 0 to " + Address.MAX_PORT);
    }

    static void checkName(String name) {
        checkArgument(
                NAME_PATTERN.matcher(name).matches(),
                "name must be 1 to 64 ASCII letters, digits, dots, hyphens or underscores");
    }

    static void checkReason(String reason) {
        checkArgument(REASON_PATTERN.matcher(reason).matches(), "reason must be 1 to 300 printable ASCII characters");
    }

    static void checkInterval(Duration interval) {
        checkArgument(
                interval.compareTo(Duration.ZERO) > 0 && interval.compareTo(Duration.ofDays(366)) <= 0,
                "interval must be positive and at most 366 days");
    }
}
