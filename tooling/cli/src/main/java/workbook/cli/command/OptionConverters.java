package workbook.cli.command;

import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.spi.JobRequest;

/** Parses option values. Each error message states the expected format. */
public final class OptionConverters {
    private static final int MAX_COUNT = 10_000;
    private static final int MAX_ROUNDS = 100;

    private OptionConverters() {}

    /** Parses a byte count with an optional suffix K, M, G or T, in powers of 1024. */
    public static final class SizeConverter implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            String expected = "a size above zero, such as 4096, 64K, 16M or 2G";
            Matcher size = requireMatch("(?i)([1-9]\\d{0,14})(?:([KMGT])i?)?B?", text, expected);
            int shift = size.group(2) == null
                    ? 0
                    : 10 * (1 + "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)));
            long number = Long.parseLong(size.group(1));
            if (number > Long.MAX_VALUE >> shift) {
                throw createConversionError(text, expected);
            }
            return number << shift;
        }
    }

    public static final class CountConverter implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return parseInt(text, 1, MAX_COUNT);
        }
    }

    public static final class ReducersConverter implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return parseInt(text, 1, JobRequest.MAX_REDUCERS);
        }
    }

    public static final class RoundsConverter implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return parseInt(text, 1, MAX_ROUNDS);
        }
    }

    public static final class PortConverter implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return parseInt(text, 0, Address.MAX_PORT);
        }
    }

    public static Duration parseDuration(String text) {
        Matcher time = requireMatch("([1-9]\\d{0,8})(ms|s|m|h)", text, "a time above zero, such as 500ms, 3s or 2m");
        long number = Long.parseLong(time.group(1));
        return switch (time.group(2)) {
            case "ms" -> Duration.ofMillis(number);
            case "s" -> Duration.ofSeconds(number);
            case "m" -> Duration.ofMinutes(number);
            default -> Duration.ofHours(number);
        };
    }

    public static Address parseAddress(String text) {
        try {
            return Address.parseUrl(text);
        } catch (InvalidInputException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    public static Path parsePath(String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw createConversionError(text, "a path that is valid on this system");
        }
    }

    public static Charset parseCharset(String text) {
        try {
            return Charset.forName(text);
        } catch (IllegalArgumentException _) {
            throw createConversionError(text, "a supported encoding, such as UTF-8, GBK or windows-1252");
        }
    }

    private static int parseInt(String text, int min, int max) {
        String expected = "an integer from " + min + " to " + max;
        int number = Integer.parseInt(requireMatch("\\d{1,9}", text, expected).group());
        if (number < min || number > max) {
            throw createConversionError(text, expected);
        }
        return number;
    }

    private static Matcher requireMatch(String pattern, String text, String expected) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        if (!matcher.matches()) {
            throw createConversionError(text, expected);
        }
        return matcher;
    }

    private static TypeConversionException createConversionError(String text, String expected) {
        return new TypeConversionException("'" + text + "' is not " + expected);
    }
}
