package workbook.kit.storage;

import java.io.IOException;
import java.util.regex.Pattern;
import workbook.kit.TerminalText;

/** Validates file names, which may come from a peer, so that they cannot escape the directory on any platform. */
final class FileNames {
    private static final int MAX_LENGTH = 200;
    private static final Pattern ALLOWED_NAME = Pattern.compile("[\\w-]([\\w.-]*[\\w-])?");
    private static final Pattern WINDOWS_DEVICE = Pattern.compile("(?i)(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?");

    private FileNames() {}

    static boolean isAllowed(String name) {
        return name.length() <= MAX_LENGTH
                && ALLOWED_NAME.matcher(name).matches()
                && !WINDOWS_DEVICE.matcher(name).matches();
    }

    static String requireAllowed(String name) throws IOException {
        if (!isAllowed(name)) {
            throw new IOException("'" + TerminalText.escapeLine(name) + "' is not a valid storage file name");
        }
        return name;
    }
}
