package workbook.dashboard.browser;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;

/** A workbook process, started through the launcher script. */
final class WorkbookProcess implements AutoCloseable {
    /** Allows the launcher to build the tool on a loaded machine. */
    static final Duration OUTPUT_TIMEOUT = Duration.ofMinutes(4);

    private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

    private final Process process;
    private final Path outputFile;

    WorkbookProcess(String... arguments) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(ROOT.resolve(File.separatorChar == '/' ? "workbook" : "workbook.cmd")
                        .toString()));
        command.addAll(List.of(arguments));
        outputFile = Files.createTempFile("workbook-output", ".txt");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(outputFile.toFile())
                .start();
    }

    /** Waits until the output matches {@code pattern}, and returns the first group. */
    String awaitOutput(String pattern) throws IOException {
        Pattern expected = Pattern.compile(pattern);
        Awaitility.await()
                .atMost(OUTPUT_TIMEOUT)
                .pollInterval(ofMillis(10))
                .until(() -> !process.isAlive()
                        || expected.matcher(Files.readString(outputFile)).find());
        String text = Files.readString(outputFile);
        assertThat(text).containsPattern(expected);
        return expected.matcher(text).results().findFirst().orElseThrow().group(1);
    }

    /** Waits for the process to print its page URL, and returns the URL. */
    String awaitPageUrl() throws IOException {
        return awaitOutput("(?:Open|Watch it at) (http://\\S+?/)[#\\s]");
    }

    Process getProcess() {
        return process;
    }

    /** Sends SIGTERM, which a JVM handles like Ctrl-C, and waits for the process to exit. */
    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();
        Files.deleteIfExists(outputFile);
    }
}
