package workbook.actors.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.RunFailedException;
import workbook.kit.spi.CommandContext;
import workbook.kit.time.Clock;
import workbook.kit.trace.TraceLog;

class ActorsDemoTest {
    private final StringWriter consoleOutput = new StringWriter();
    private final List<Process> children = new ArrayList<>();

    @TempDir
    private Path tempDirectory;

    /** The entry point of the second JVM, without the workbook CLI. */
    static final class ChildJvmMain {
        private ChildJvmMain() {}

        public static void main(String[] arguments) throws InterruptedException {
            var _ = ProcessHandle.current().parent().orElseThrow().onExit().thenRun(() -> System.exit(1));
            new FootprintProcessMain()
                    .run(List.of(), new CommandContext(new PrintWriter(System.out, true, UTF_8), Path.of(""), null));
        }
    }

    @Test
    void printsActorActivityOfTwoJvms() throws Exception {
        TraceLog log = runDemo(ChildJvmMain.class.getName(), "\uFEFFto be or\r\nnot to be");

        assertThat(consoleOutput.toString())
                .contains("workbook://local/user/counter/helper-1")
                .contains("which held 6 words, 4 distinct")
                .contains("/user/counter/helper-0 sends PartialCounts to /user/counter")
                .contains("No reply from workbook://local/user/counter")
                .contains("Process " + children.get(0).pid() + " started 25,000");
        assertThat(consoleOutput.toString().lines()).allMatch(line -> line.length() <= 80);
        assertThat(log.getEvents()).anyMatch(event -> event.text().equals("handles HeapMeasurement"));
        assertThat(children.get(0).waitFor(60, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void reportsAFailedChildJvm() {
        assertThatThrownBy(() -> runDemo("NoSuchClass", ""))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContainingAll("second JVM", "NoSuchClass");
    }

    private TraceLog runDemo(String mainClass, String text) throws Exception {
        CommandContext.ProcessLauncher launcher = arguments -> {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            children.add(new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), mainClass)
                    .redirectErrorStream(true)
                    .start());
            return children.get(0);
        };
        TraceLog log = new TraceLog(Clock.createSystemClock());
        Path input = Files.writeString(tempDirectory.resolve("input.txt"), text);
        new ActorsDemo(25_000)
                .run(input, new CommandContext(new PrintWriter(consoleOutput, true), tempDirectory, launcher), log);
        return log;
    }
}
