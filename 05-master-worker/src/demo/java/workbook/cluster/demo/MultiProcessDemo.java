package workbook.cluster.demo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.PauseHost;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.process.ClusterNode;
import workbook.cluster.internal.process.DriverProcess;
import workbook.cluster.internal.submit.ConsoleProgressReporter;
import workbook.cluster.internal.submit.DiskJobFiles;
import workbook.kit.net.Address;
import workbook.kit.process.ChildProcess;
import workbook.kit.spi.ClusterRoles.Endpoint;
import workbook.kit.spi.CommandContext;
import workbook.kit.storage.DirectoryStorage;
import workbook.kit.time.Clock;

/** Runs the demo with the master and each worker in a child process, and the driver in this one. Single use. */
final class MultiProcessDemo implements AutoCloseable {
    private static final Endpoint LOOPBACK = new Endpoint("127.0.0.1", Optional.empty(), Optional.empty());
    private static final Pattern MEMBERSHIP_LINE = Pattern.compile("worker-\\d+-[\\d.]+-(\\d+) (joined.*|.*removed)");

    private final CommandContext invocation;
    private final TimestampedPrinter printer;
    private final ChildProcessGroup processes;
    private final Map<Integer, ChildProcess> workersByPort = new ConcurrentHashMap<>();
    private final Set<Integer> pausedPorts = ConcurrentHashMap.newKeySet();
    private final Set<Integer> removedPorts = ConcurrentHashMap.newKeySet();

    MultiProcessDemo(CommandContext invocation) {
        this.invocation = invocation;
        this.printer = new TimestampedPrinter(invocation.out(), Clock.createSystemClock());
        this.processes = new ChildProcessGroup(invocation.processLauncher());
    }

    void run(Path input, Path output) throws IOException, InterruptedException {
        DiskJobFiles job = ClusterDemoSettings.planWordCount(input, output);
        ChildProcess master = processes.startProcess(
                "master",
                "master --port 0 --webui-port 0 --sweep " + formatDurationOption(ClusterDemoSettings.SWEEP_INTERVAL)
                        + " --timeout " + formatDurationOption(ClusterDemoSettings.WORKER_TIMEOUT),
                this::relayMasterLine);
        Address address = Address.parse(master.awaitLine("listening on (\\S+)"));
        URI stateUri = URI.create(master.awaitLine("State at (\\S+)"));
        printer.printLine("master", "is process " + master.getPid() + ", listening on " + address);
        startWorkers(address);
        try (ClusterNode driver = ClusterNode.start(
                Driver.NAME,
                LOOPBACK,
                0,
                new DirectoryStorage(invocation.tempDirectory().resolve(Driver.NAME)))) {
            ConsoleProgressReporter progress = new ConsoleProgressReporter(
                    worker -> getProcess(worker).getName(), line -> printer.printLine(Driver.NAME, line));
            DemoFaultInjector faultInjector =
                    new DemoFaultInjector(this::killWorker, worker -> pauseWorker(worker, driver));
            DriverProcess.run(
                    driver, List.of(address), ClusterDemoSettings.WORKER_COUNT, job, progress.andThen(faultInjector));
        }
        awaitReregistration(master);
        printWorkers(stateUri);
    }

    @Override
    public void close() {
        processes.close();
    }

    private void startWorkers(Address master) throws IOException, InterruptedException {
        String command = "worker " + master + " --cores 1 --memory 1G --freezable --heartbeat "
                + formatDurationOption(ClusterDemoSettings.HEARTBEAT_INTERVAL);
        List<ChildProcess> workers = new ArrayList<>();
        for (int number = 1; number <= ClusterDemoSettings.WORKER_COUNT; number++) {
            workers.add(processes.startProcess("worker-" + number, command, line -> {}));
        }
        for (ChildProcess worker : workers) {
            Address address = Address.parse(worker.awaitLine("listening on (\\S+)"));
            worker.awaitLine("(Joined) the master");
            workersByPort.put(address.port(), worker);
            printer.printLine(
                    worker.getName(), "is process " + worker.getPid() + " on " + address + ", and has registered");
        }
    }

    /** Blocks the driver until the process has exited, so that {@code LaunchTask} is always sent to a dead worker. */
    private void killWorker(WorkerId worker) {
        getProcess(worker).kill();
        printer.printLine(getProcess(worker).getName(), ClusterDemoSettings.KILLED_MESSAGE);
    }

    private void pauseWorker(WorkerId worker, ClusterNode senderNode) {
        pausedPorts.add(worker.address().port());
        senderNode
                .getSystem()
                .actorSelection(ClusterProtocol.getHostPausePath(worker.address()))
                .tell(new PauseHost(ClusterDemoSettings.PAUSE_DURATION));
        printer.printLine(getProcess(worker).getName(), ClusterDemoSettings.PAUSED_MESSAGE);
    }

    /** Skips a worker that resumed before the master removed it, which can happen on an overloaded machine. */
    private void awaitReregistration(ChildProcess master) throws InterruptedException {
        for (int port : pausedPorts) {
            if (removedPorts.contains(port)) {
                master.awaitLine("(-" + port + " ).*removed");
                master.awaitLine("(-" + port + " )joined");
            }
        }
    }

    private void printWorkers(URI stateUri) throws IOException {
        URLConnection connection = stateUri.toURL().openConnection(Proxy.NO_PROXY);
        try (InputStream in = connection.getInputStream()) {
            long now = System.currentTimeMillis();
            for (JsonNode worker : JsonMapper.shared().readTree(in).path("workers")) {
                long heartbeatAgeMillis =
                        Math.max(0, now - worker.path("lastheartbeat").asLong());
                printer.printLine(
                        "/json",
                        getProcessByPort(worker.path("port").asInt()).getName() + " is "
                                + worker.path("state").asString() + "; its last heartbeat came " + heartbeatAgeMillis
                                + " ms ago");
            }
        }
    }

    /** Prints the master's lines about the removal and re-registration of a worker, with its short name. */
    private void relayMasterLine(String line) {
        Matcher matcher = MEMBERSHIP_LINE.matcher(line);
        if (matcher.find()) {
            int port = Integer.parseInt(matcher.group(1));
            boolean joined = matcher.group(2).startsWith("joined");
            if (!joined) {
                removedPorts.add(port);
            }
            if (removedPorts.contains(port) && workersByPort.containsKey(port)) {
                printer.printLine("master", getProcessByPort(port).getName() + " " + matcher.group(2));
            }
        }
    }

    private ChildProcess getProcess(WorkerId worker) {
        return getProcessByPort(worker.address().port());
    }

    private ChildProcess getProcessByPort(int port) {
        return requireNonNull(workersByPort.get(port), "A worker that this demo did not start has registered");
    }

    private static String formatDurationOption(Duration duration) {
        return duration.toMillis() + "ms";
    }
}
