package workbook.kit.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.kit.ErrorLine;
import workbook.kit.RunFailedException;

/**
 * A child process whose standard output is read line by line on a daemon thread. Thread-safe, but only one thread at a
 * time should call {@link #awaitLine}.
 */
public final class ChildProcess implements AutoCloseable {
    private static final Duration OUTPUT_TIMEOUT = Duration.ofSeconds(90);

    /** A sentinel that no line can equal. */
    private static final String END_OF_OUTPUT = "\n";

    private final String name;
    private final Process process;
    private final BlockingQueue<String> unreadLines = new LinkedBlockingQueue<>();
    private final Thread reader;
    private volatile String lastLine = "no output";
    private volatile boolean killed;

    /** Passes each line to {@code listener} on the reader thread, and queues it for {@link #awaitLine}. */
    public ChildProcess(String name, Process process, Consumer<String> listener) {
        Predicate<String> lineHandler = line -> {
            listener.accept(line);
            return false;
        };
        this(name, process, lineHandler, _ -> {});
    }

    /**
     * Calls both callbacks on the reader thread.
     *
     * @param lineHandler returns {@code true} if it consumed the line; other lines are queued for {@link #awaitLine}
     * @param onUnexpectedExit is called if the output ends before {@link #kill} is called
     */
    public ChildProcess(
            String name,
            Process process,
            Predicate<String> lineHandler,
            Consumer<RunFailedException> onUnexpectedExit) {
        this.name = name;
        this.process = process;
        this.reader = Thread.ofPlatform().name(name + "-output").daemon().unstarted(() -> {
            readOutput(lineHandler);
            if (!killed) {
                onUnexpectedExit.accept(createFailure("exited"));
            }
        });
        reader.start();
    }

    public String getName() {
        return name;
    }

    public long getPid() {
        return process.pid();
    }

    /** Returns a future that completes with the exit code. */
    public CompletableFuture<Integer> onExit() {
        return process.onExit().thenApply(Process::exitValue);
    }

    /**
     * Skips lines until one contains a match of {@code regex}, and returns the match's first group.
     *
     * @throws RunFailedException if the output ends first, or if no line arrives for 90 seconds
     */
    public String awaitLine(String regex) throws InterruptedException {
        Pattern pattern = Pattern.compile(regex);
        while (true) {
            String line = unreadLines.poll(OUTPUT_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            if (line == null) {
                throw createFailure("printed no line for " + OUTPUT_TIMEOUT.toSeconds() + " s");
            }
            if (line.equals(END_OF_OUTPUT)) {
                throw createFailure("exited");
            }
            Matcher matcher = pattern.matcher(line);
            if (matcher.find()) {
                return matcher.group(1);
            }
        }
    }

    /** Writes {@code line} to standard input. Ignores a write error, because the reader thread reports the exit. */
    public void sendLine(String line) {
        new PrintWriter(process.getOutputStream(), true, UTF_8).println(line);
    }

    /** Kills the process, as {@code kill -9} does, and waits for it to exit. */
    public void kill() {
        killed = true;
        // Process.destroyForcibly() would also close the stream, which may still hold unread lines.
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    /** Kills the process and waits until its remaining output has been read. */
    @Override
    public void close() {
        kill();
        try {
            reader.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void readOutput(Predicate<String> lineHandler) {
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!lineHandler.test(line)) {
                    lastLine = line;
                    unreadLines.add(line);
                }
            }
        } catch (IOException e) {
            lastLine = "cannot read the output (" + e.getMessage() + ")";
        } finally {
            unreadLines.add(END_OF_OUTPUT);
        }
    }

    private RunFailedException createFailure(String problem) {
        return new RunFailedException(name + " " + problem + ": " + ErrorLine.stripPrefix(lastLine));
    }
}
