package workbook.cli.testjvm;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import workbook.cli.build.LibraryClassPath;
import workbook.kit.RunFailedException;
import workbook.kit.storage.TempDirectory;

/** The parent's handle to one test JVM. {@link #runStep} is not thread-safe; {@link #kill} is. */
final class TestJvm {
    private static final int HEAP_MEGABYTES = 512;
    private static final List<String> OPTIONS = List.of(
            "-Xmx" + HEAP_MEGABYTES + "m",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:+EnableDynamicAgentLoading",
            // Byte Buddy then attaches from temporary jars. Its own jar's path may be outside Windows' ANSI code page.
            "-Dnet.bytebuddy.agent.latent=true",
            "-Dsun.misc.unsafe.memory.access=allow",
            "-Dlincheck.logLevel=OFF",
            "-ea");

    /** Detects a JVM that is too unresponsive to enforce the testkit's much shorter timeouts. */
    private static final Duration RESPONSE_TIMEOUT = Duration.ofMinutes(3);

    /**
     * Each run's copy of Lincheck is never unloaded, and each later class transformation scans all loaded classes.
     * After about this many runs, the overhead equals the cost of a cold JVM.
     */
    private static final int MAX_MODEL_CHECKED_RUNS = 5;

    private final Set<Long> modelCheckedRuns = new HashSet<>();
    private final ServerSocket serverSocket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final String secret = UUID.randomUUID().toString();
    /** For the jars of Lincheck and Mockito, which rely on delete-on-exit and would leak when the JVM is killed. */
    private final TempDirectory tempDirectory = TempDirectory.create();

    private final Process process;
    private final CompletableFuture<String> finalOutput = new CompletableFuture<>();
    private @Nullable JsonLineChannel channel;

    /** Does not wait for the JVM, so that its startup overlaps with compilation. */
    TestJvm() throws IOException {
        List<String> command = new ArrayList<>();
        command.add(LibraryClassPath.JAVA_EXECUTABLE);
        command.addAll(OPTIONS);
        command.add("-Djava.io.tmpdir=" + tempDirectory.getPath());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), TestJvmMain.class.getName()));
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream in = process.getOutputStream()) {
            in.write((serverSocket.getLocalPort() + "\n" + secret + "\n").getBytes(StandardCharsets.UTF_8));
        }
        Thread.ofPlatform().name("test-jvm-output").daemon().start(this::drainOutput);
    }

    /** Runs one step. If the JVM exits or times out, the running test is reported as failed. */
    List<TestResult> runStep(TestRunRequest request) {
        if (request.modelChecked()) {
            modelCheckedRuns.add(request.runId());
        }
        List<TestResult> results = new ArrayList<>();
        String currentTest = "between two tests";
        try {
            JsonLineChannel connection = connect();
            connection.sendMessage(request);
            while (true) {
                TestRunEvent event = connection.receiveMessage(TestRunEvent.class);
                if (event.kind() == TestRunEvent.Kind.STARTED) {
                    currentTest = event.test();
                } else if (event.kind() == TestRunEvent.Kind.FINISHED) {
                    results.add(new TestResult(request.step(), event.test(), event.failure()));
                } else {
                    if (event.failure() != null) {
                        results.add(new TestResult(request.step(), currentTest, event.failure()));
                    }
                    if (event.kind() == TestRunEvent.Kind.UNUSABLE) {
                        kill();
                    }
                    return results;
                }
            }
        } catch (IOException connectionError) {
            results.add(new TestResult(request.step(), currentTest, diagnoseFailure(connectionError)));
            return results;
        }
    }

    boolean isAlive() {
        return process.isAlive();
    }

    boolean needsRecycling() {
        return modelCheckedRuns.size() >= MAX_MODEL_CHECKED_RUNS;
    }

    /** Kills the JVM and deletes its temporary files. Call it even if the JVM has already exited. */
    void kill() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        // Unlike Process.destroyForcibly, this keeps the output stream open for reading.
        process.toHandle().destroyForcibly();
        process.onExit().join();
        try {
            tempDirectory.close();
        } catch (IOException ignored) {
            // The directory is still in use. The next JVM deletes it.
        }
    }

    private JsonLineChannel connect() throws IOException {
        while (channel == null) {
            serverSocket.setSoTimeout((int) RESPONSE_TIMEOUT.toMillis());
            Socket socket = serverSocket.accept();
            socket.setSoTimeout((int) RESPONSE_TIMEOUT.toMillis());
            JsonLineChannel candidate = new JsonLineChannel(socket);
            if (candidate.receiveLine().equals(secret)) {
                channel = candidate;
                serverSocket.close();
            } else {
                candidate.close();
            }
        }
        return channel;
    }

    private TestFailure diagnoseFailure(IOException connectionError) {
        kill();
        String processOutput =
                finalOutput.completeOnTimeout("", 5, TimeUnit.SECONDS).join().strip();
        if (channel == null) {
            throw new RunFailedException("the test JVM did not start: " + processOutput, connectionError);
        }
        if (connectionError instanceof SocketTimeoutException) {
            return TestFailure.of(
                    TestFailure.Kind.STARVED,
                    "The test JVM did not respond for " + RESPONSE_TIMEOUT.toMinutes() + " minutes, so this result is "
                            + "inconclusive. Run it again when the machine is less busy.");
        }
        if (processOutput.contains("OutOfMemoryError")) {
            return TestFailure.of(
                    TestFailure.Kind.MEMORY,
                    "The test ran out of memory (" + HEAP_MEGABYTES + " MB). Does a loop keep adding to a collection, "
                            + "or is an array given a huge size?");
        }
        return TestFailure.of(TestFailure.Kind.EXIT, "The JVM exited during the test.")
                .withOutput(processOutput);
    }

    private void drainOutput() {
        TailOutputStream tail = new TailOutputStream(Long.MAX_VALUE, () -> {});
        try (serverSocket;
                InputStream output = process.getInputStream()) {
            output.transferTo(tail);
            finalOutput.complete(tail.drainText());
        } catch (IOException e) {
            finalOutput.complete(e.toString());
        }
    }
}
