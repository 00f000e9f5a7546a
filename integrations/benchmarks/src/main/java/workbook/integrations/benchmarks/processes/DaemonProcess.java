package workbook.integrations.benchmarks.processes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.integrations.benchmarks.harness.BenchmarkContext;
import workbook.kit.RunFailedException;
import workbook.kit.process.ChildProcess;

/**
 * A master or worker process that has reported that it is ready. {@link BenchmarkContext} kills it after the run.
 *
 * @param readyMatch the text matched by the first group of {@code readyPattern}
 */
record DaemonProcess(Process process, String readyMatch, double secondsToReady) {
    /** Java has no API for the memory usage of another process, so this requires Linux's {@code /proc}. */
    static final boolean CAN_MEASURE_MEMORY = Files.exists(Path.of("/proc/self/status"));

    private static final Pattern RSS_LINE = Pattern.compile("VmRSS:\\s*(\\d+) kB");

    /** Starts {@code command} and waits until it prints a line that contains a match of {@code readyPattern}. */
    static DaemonProcess start(BenchmarkContext context, ProcessBuilder command, String readyPattern)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process = context.startProcess(command.redirectErrorStream(true));
        String match = new ChildProcess("a master or worker", process, line -> {}).awaitLine(readyPattern);
        return new DaemonProcess(process, match, (System.nanoTime() - start) / 1e9);
    }

    /** Returns the resident set size, which includes memory-mapped files as well as the heap. */
    double readResidentBytes() throws IOException {
        Matcher resident = RSS_LINE.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
        if (!resident.find()) {
            throw new RunFailedException("process " + process.pid() + " exited before its memory usage was read");
        }
        return 1024.0 * Long.parseLong(resident.group(1));
    }
}
