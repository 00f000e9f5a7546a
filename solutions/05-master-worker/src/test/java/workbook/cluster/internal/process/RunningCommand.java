package workbook.cluster.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.kit.spi.CommandContext;
import workbook.testkit.Await;

/** Runs a cluster command on a thread of the test JVM. */
public final class RunningCommand implements AutoCloseable {
    @FunctionalInterface
    public interface Command {
        void run(CommandContext invocation) throws Exception;
    }

    private final StringWriter out = new StringWriter();
    private final CompletableFuture<Throwable> termination = new CompletableFuture<>();
    private final Thread thread;

    public RunningCommand(Path tempDirectory, Command command) {
        CommandContext invocation = new CommandContext(new PrintWriter(out), tempDirectory, arguments -> {
            throw new IOException("A cluster command must not start a process");
        });
        thread = new Thread(() -> {
            try {
                command.run(invocation);
                termination.complete(new AssertionError("The command returned without an exception"));
            } catch (Throwable failure) {
                termination.complete(failure);
            }
        });
        thread.start();
    }

    /** Waits for output that matches {@code regex}, and returns its last group, or the whole match if it has none. */
    public String awaitOutput(String regex) {
        Pattern pattern = Pattern.compile(regex, Pattern.DOTALL);
        Await.waitUntil(
                "the command prints " + regex,
                () -> termination.isDone() || pattern.matcher(getOutput()).find());
        Matcher match = pattern.matcher(getOutput());
        assertThat(match.find())
                .as("Output: %s, exception: %s", getOutput(), termination.getNow(null))
                .isTrue();
        return match.group(match.groupCount());
    }

    public String getOutput() {
        return out.toString();
    }

    /** Waits for the command to terminate, and returns its exception. */
    public Throwable awaitFailure() {
        Await.waitUntil("the command terminates", termination::isDone);
        return termination.join();
    }

    /** Interrupts the command, as a termination signal does, and waits for it to terminate. */
    public void interrupt() {
        thread.interrupt();
        termination.join();
    }

    @Override
    public void close() {
        interrupt();
    }
}
