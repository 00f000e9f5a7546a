package workbook.integrations.benchmarks.harness;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.kit.ErrorLine;
import workbook.kit.RunFailedException;
import workbook.kit.spi.BenchmarkRunner;

/** Provides the paths for a benchmark run, starts its processes, and kills them afterwards. Not thread-safe. */
public final class BenchmarkContext {
    private static final Duration RUN_TIMEOUT = Duration.ofMinutes(3);

    private final BenchmarkRunner.Request request;
    private final Path tempDirectory;
    private final List<Process> processes = new ArrayList<>();

    public BenchmarkContext(BenchmarkRunner.Request request, Path tempDirectory) {
        this.request = request;
        this.tempDirectory = tempDirectory;
    }

    /** Returns the directory that all runs share. It is deleted when the command exits. */
    public Path getTempDirectory() {
        return tempDirectory;
    }

    /** Returns the workbook's root directory. */
    public Path getRoot() {
        return request.root();
    }

    /** Returns the class path of the code under test, the benchmarks, and their dependencies. */
    public List<Path> getClassPath() {
        return request.classPath();
    }

    /** Returns the class path of the project {@code integrations/<name>}. */
    public List<Path> getIntegrationClassPath(String name) {
        return request.integrationClassPaths().apply(name);
    }

    /** Returns a command that runs the {@code workbook} launcher with {@code arguments} on the code under test. */
    public ProcessBuilder createWorkbookCommand(List<String> arguments) {
        ProcessBuilder launcher = createLauncherCommand(arguments);
        if (request.useStudentCode()) {
            // It follows the subcommand, because a final argument may be a program's.
            launcher.command().add(2, "--mine");
        }
        return launcher;
    }

    /** Returns a command that runs the {@code workbook} launcher with exactly {@code arguments}. */
    public ProcessBuilder createLauncherCommand(List<String> arguments) {
        String script = File.separatorChar == '\\' ? "workbook.cmd" : "workbook";
        List<String> command = new ArrayList<>(arguments);
        command.addFirst(getRoot().resolve(script).toString());
        ProcessBuilder launcher = new ProcessBuilder(command);
        launcher.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return launcher;
    }

    /** Returns a {@code java} command. {@code classPath} is in an argument file, as Windows limits command length. */
    public ProcessBuilder createJavaCommand(List<Path> classPath, List<String> arguments) throws IOException {
        String path = classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
        Path file = Files.writeString(
                Files.createTempFile(tempDirectory, "class-path", ".txt"),
                "-cp \"" + path.replace("\\", "\\\\").replace("\"", "\\\"") + "\"",
                Charset.forName(System.getProperty("native.encoding")));
        Stream<String> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + tempDirectory,
                "@" + file);
        return new ProcessBuilder(Stream.concat(java, arguments.stream()).toList());
    }

    public Process startProcess(ProcessBuilder command) throws IOException {
        Process process = command.start();
        processes.add(process);
        return process;
    }

    /** Runs {@code command} with its output redirected to {@code log}. Returns whether its exit code is 0. */
    public boolean runToCompletion(ProcessBuilder command, Path log) throws IOException, InterruptedException {
        Process process = startProcess(command.redirectErrorStream(true).redirectOutput(log.toFile()));
        if (!process.waitFor(RUN_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
            throw new RunFailedException("benchmark process timed out after " + RUN_TIMEOUT.toMinutes() + " minutes");
        }
        return process.exitValue() == 0;
    }

    /** Like {@link #runToCompletion}, but returns the elapsed seconds, and throws if the exit code is not 0. */
    public double measureSeconds(ProcessBuilder command, Path log) throws IOException, InterruptedException {
        long start = System.nanoTime();
        if (!runToCompletion(command, log)) {
            throw new RunFailedException("the job failed: " + findErrorLine(log));
        }
        return (System.nanoTime() - start) / 1e9;
    }

    /** Returns the error message that the workbook command, or Spark's JVM, wrote to {@code log}. */
    private static String findErrorLine(Path log) throws IOException {
        String logText = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        return logText.lines()
                .filter(line -> line.startsWith(ErrorLine.PREFIX) || line.startsWith("Exception in thread"))
                .findFirst()
                .map(ErrorLine::stripPrefix)
                .orElse("no error message in its output");
    }

    /** Kills every process that this context started, and its descendants. */
    void killProcesses() {
        for (Process process : processes) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
        processes.forEach(process -> process.onExit().join());
        processes.clear();
    }
}
