package workbook.cluster.soak;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import workbook.kit.net.Address;
import workbook.kit.net.JoinToken;
import workbook.kit.process.ChildProcess;
import workbook.testkit.WorkbookRoot;

/** A master with a recovery store, its workers and their jobs, each started by the {@code workbook} launcher. */
final class ProcessCluster implements AutoCloseable {
    private final Path directory;
    private final String javaOptions;
    private final List<ChildProcess> processes = new ArrayList<>();
    private int port;
    private URI stateUri;

    ProcessCluster(Path directory) {
        this(directory, "");
    }

    /** Passes {@code javaOptions} to the JVM of each process. */
    ProcessCluster(Path directory, String javaOptions) {
        this.directory = directory;
        this.javaOptions = javaOptions;
    }

    /** Starts the first master on any free port, and each later master on the same port. */
    ChildProcess startMaster() throws IOException, InterruptedException {
        ChildProcess master = startProcess(
                line -> {},
                "master --webui-port 0 --sweep 1s --timeout 4s --port " + port + " --recovery-dir",
                directory.resolve("recovery").toString());
        port = Address.parse(master.awaitLine("listening on (\\S+)")).port();
        stateUri = URI.create(master.awaitLine("State at (\\S+)"));
        return master;
    }

    ChildProcess startWorker() throws IOException {
        return startProcess(line -> {}, "worker 127.0.0.1:" + port + " --cores 1 --heartbeat 500ms");
    }

    ChildProcess submitJob(Path input, Path output, Consumer<String> listener) throws IOException {
        return startProcess(
                listener,
                "submit 127.0.0.1:" + port + " word-count --split-size 2M --reducers 4",
                input.toString(),
                "--output",
                output.toString());
    }

    ChildProcess startCodeWorker() throws IOException {
        return startProcess(
                line -> {},
                "worker 127.0.0.1:" + port + " --cores 1 --heartbeat 500ms --allow-code --code-token-file",
                getCodeTokenFile());
    }

    /** Submits the program in the source {@code file}. */
    ChildProcess submitProgram(Path file, List<String> arguments, Consumer<String> listener) throws IOException {
        Stream<String> options = Stream.of(getCodeTokenFile(), file.toString(), "--");
        return startProcess(
                listener,
                "submit 127.0.0.1:" + port + " --code-token-file",
                Stream.concat(options, arguments.stream()).toArray(String[]::new));
    }

    /** Runs the program in the source {@code file} in one process. */
    ChildProcess runProgram(Path file, List<String> arguments, Consumer<String> listener) throws IOException {
        return startProcess(
                listener,
                "run",
                Stream.concat(Stream.of(file.toString(), "--"), arguments.stream())
                        .toArray(String[]::new));
    }

    JsonNode fetchState() throws IOException {
        try (InputStream in = stateUri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return JsonMapper.shared().readTree(in);
        }
    }

    static void sendSignal(ChildProcess process, String name) throws IOException, InterruptedException {
        if (new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.getPid())
                        .start()
                        .waitFor()
                != 0) {
            throw new IOException(process.getName() + " could not be sent SIG" + name);
        }
    }

    @Override
    public void close() {
        processes.forEach(ChildProcess::close);
    }

    private String getCodeTokenFile() throws IOException {
        Path file = directory.resolve("code-token");
        if (Files.notExists(file)) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Files.writeString(file, JoinToken.generateToken());
        }
        return file.toString();
    }

    private ChildProcess startProcess(Consumer<String> listener, String commandLine, String... extraArguments)
            throws IOException {
        List<String> command = Stream.concat(Stream.of(commandLine.split(" ", -1)), Stream.of(extraArguments))
                .toList();
        ChildProcess child = new ChildProcess(command.get(0), launchWorkbook(command), listener);
        processes.add(child);
        return child;
    }

    private Process launchWorkbook(List<String> arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                WorkbookRoot.findDirectory().resolve("workbook").toString());
        builder.command().addAll(arguments);
        // The files that a killed process leaves are then deleted with the test's directory.
        Path temporary = Files.createDirectories(directory.resolve("tmp"));
        builder.environment().put("JDK_JAVA_OPTIONS", javaOptions + " \"-Djava.io.tmpdir=" + temporary + "\"");
        return builder.redirectErrorStream(true).start();
    }
}
