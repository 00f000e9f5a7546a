package workbook.cli.testjvm;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import workbook.testkit.VirtualThreads;

/** The main class of the test JVM. It runs requests sequentially and halts when the parent disconnects. */
public final class TestJvmMain {
    private static final long MAX_OUTPUT_MEGABYTES = 16;

    private final JsonLineChannel channel;
    private final BlockingQueue<TestRunRequest> requests = new LinkedBlockingQueue<>();
    private final TailOutputStream output = new TailOutputStream(MAX_OUTPUT_MEGABYTES << 20, this::handleOutputLimit);

    private TestJvmMain(JsonLineChannel channel) {
        this.channel = channel;
    }

    /** Reads the parent's port and a secret from standard input, which other processes cannot read. */
    public static void main(String[] args) throws IOException, InterruptedException, ClassNotFoundException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        JsonLineChannel channel =
                new JsonLineChannel(new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(in.readLine())));
        channel.sendLine(in.readLine());
        new TestJvmMain(channel).serveRequests();
    }

    private void serveRequests() throws IOException, InterruptedException, ClassNotFoundException {
        Thread.ofPlatform().name("requests").daemon().start(this::receiveRequests);
        Runtime.getRuntime().addShutdownHook(new Thread(this::handleExit));
        TestRunRequest request = requests.take();
        while (true) {
            long runId = request.runId();
            request.properties().forEach(System::setProperty);
            try (ExerciseClassLoader loader = new ExerciseClassLoader(request)) {
                Thread.currentThread().setContextClassLoader(loader);
                for (; request.runId() == runId; request = requests.take()) {
                    runStep(request, loader);
                }
            }
        }
    }

    private void runStep(TestRunRequest request, ClassLoader loader) throws ClassNotFoundException {
        PrintStream captured = new PrintStream(output, true, StandardCharsets.UTF_8);
        System.setOut(captured);
        System.setErr(captured);
        JUnitStepRunner.runStep(loader.loadClass(request.testClass()), request, this::sendEvent);
        sendEvent(new TestRunEvent(
                hasLeakedWork() || isLowOnMemory() ? TestRunEvent.Kind.UNUSABLE : TestRunEvent.Kind.READY, "", null));
    }

    /**
     * Returns whether a thread is still in exercise code or a delayed task is pending. Either would affect later tests.
     */
    static boolean hasLeakedWork() {
        return ForkJoinPool.commonPool().getDelayedTaskCount() > 0
                || getLiveStackTraces()
                        .flatMap(TestJvmMain::filterExerciseFrames)
                        .findAny()
                        .isPresent();
    }

    /** Agents and mocks retain classes of earlier runs. That memory must not make a later test fail. */
    private static boolean isLowOnMemory() {
        long allowed = Runtime.getRuntime().maxMemory() / 2;
        if (getUsedMemory() > allowed) {
            System.gc();
        }
        return getUsedMemory() > allowed;
    }

    private static long getUsedMemory() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        return memory.getHeapMemoryUsage().getUsed()
                + memory.getNonHeapMemoryUsage().getUsed();
    }

    private void receiveRequests() {
        try {
            while (true) {
                requests.add(channel.receiveMessage(TestRunRequest.class));
            }
        } catch (IOException disconnected) {
            Runtime.getRuntime().halt(0);
        }
    }

    private void sendEvent(TestRunEvent event) {
        String capturedOutput = output.drainText();
        TestFailure failure = event.failure();
        try {
            channel.sendMessage(new TestRunEvent(
                    event.kind(), event.test(), failure == null ? null : failure.withOutput(capturedOutput)));
        } catch (IOException disconnected) {
            Runtime.getRuntime().halt(0);
        }
    }

    private void handleOutputLimit() {
        reportAndHalt(
                TestFailure.Kind.FLOOD,
                "The test printed more than " + MAX_OUTPUT_MEGABYTES
                        + " MB. Is there a print statement in an infinite loop?",
                Thread.currentThread().getStackTrace());
    }

    private void handleExit() {
        getLiveStackTraces()
                .filter(stack ->
                        Stream.of(stack).anyMatch(frame -> frame.toString().contains("java.lang.Runtime.exit")))
                .findFirst()
                .ifPresent(stack -> reportAndHalt(
                        TestFailure.Kind.EXIT,
                        "The code called System.exit, which terminates the test JVM. Return or throw instead.",
                        stack));
    }

    private void reportAndHalt(TestFailure.Kind kind, String message, StackTraceElement[] stack) {
        sendEvent(new TestRunEvent(
                TestRunEvent.Kind.UNUSABLE,
                "",
                new TestFailure(kind, message, "", TestFailure.formatLocation(filterExerciseFrames(stack)), "")));
        Runtime.getRuntime().halt(0);
    }

    private static Stream<StackTraceElement[]> getLiveStackTraces() {
        return Stream.concat(
                Thread.getAllStackTraces().values().stream(),
                VirtualThreads.getLiveThreads().stream().map(Thread::getStackTrace));
    }

    private static Stream<StackTraceElement> filterExerciseFrames(StackTraceElement[] stack) {
        return Stream.of(stack)
                .filter(frame -> ExerciseClassLoader.NAME.equals(frame.getClassLoaderName()))
                .filter(frame -> frame.getClassName().startsWith("workbook."));
    }
}
