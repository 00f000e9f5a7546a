package workbook.cluster.demo.web;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.web.ClusterTraceRecorder;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.sim.Fault;
import workbook.kit.spi.CommandContext;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceKeys;
import workbook.kit.visualization.Control;
import workbook.kit.visualization.RealTimeRun;

/**
 * Runs the visualization with one process per node. The processes communicate over TCP and print their trace events.
 * Thread-safe: each process has a reader thread, so mutable state is guarded by {@code this}.
 */
final class MultiProcessClusterRun extends RealTimeRun implements ClusterController {
    /** Small, because each worker is a JVM. */
    private static final int MAX_WORKERS = 6;

    private static final Pattern LOOPBACK_ADDRESS = Pattern.compile("127\\.0\\.0\\.1:\\d+");
    private static final String ALL_NODES = "every node";

    private final MasterImplementation masterImplementation;
    private final Path input;
    private final CommandContext invocation;
    private final Path recoveryDirectory;
    private final Map<String, NodeProcess> nodes = new LinkedHashMap<>();
    private final Map<String, String> namesByAddress = new ConcurrentHashMap<>();
    private final Map<String, Set<Fault.Kind>> faults = new HashMap<>();
    private int workerCount;
    private int driverCount;
    private Optional<String> activeDriver = Optional.empty();
    private boolean closed;

    private MultiProcessClusterRun(
            MasterImplementation masterImplementation,
            Path input,
            CommandContext invocation,
            Consumer<TraceEvent> traceListener)
            throws IOException {
        super(traceListener);
        this.masterImplementation = masterImplementation;
        this.input = input;
        this.invocation = invocation;
        this.recoveryDirectory = Files.createTempDirectory(invocation.tempDirectory(), "store-");
    }

    static MultiProcessClusterRun start(
            MasterImplementation master,
            int workers,
            Path input,
            CommandContext invocation,
            Consumer<TraceEvent> traceListener)
            throws IOException {
        if (master == MasterImplementation.TUTORIAL) {
            throw new InvalidInputException("The tutorial's master runs only in the simulator.");
        }
        if (workers > MAX_WORKERS) {
            throw createWorkerLimitException();
        }
        MultiProcessClusterRun run = new MultiProcessClusterRun(master, input, invocation, traceListener);
        run.startCluster(workers);
        return run;
    }

    /** Starts the master, and then the workers once the master has reported its port. */
    private synchronized void startCluster(int initialWorkerCount) {
        var _ = addNode(ClusterProtocol.MASTER)
                .getAddress()
                .thenRun(() -> IntStream.range(0, initialWorkerCount).forEach(_ -> addWorker()));
    }

    /** Called after a worker registers, because a driver times out if the master is still starting. */
    private synchronized void submitFirstJob() {
        if (driverCount == 0) {
            submitJob();
        }
    }

    @Override
    public List<Control> getControls() {
        return ClusterController.createControls(this);
    }

    @Override
    public synchronized boolean hasNode(String node) {
        return nodes.containsKey(node);
    }

    @Override
    public synchronized void addWorker() {
        requireMasterAddress();
        if (workerCount == MAX_WORKERS) {
            throw createWorkerLimitException();
        }
        addNode("worker-" + ++workerCount);
    }

    @Override
    public synchronized boolean isJobRunning() {
        return activeDriver.isPresent();
    }

    @Override
    public synchronized void submitJob() {
        requireMasterAddress();
        activeDriver = Optional.of(Driver.formatNodeName(++driverCount));
        addNode(activeDriver.get());
    }

    @Override
    public synchronized void injectFault(Fault fault) {
        String name = fault.node();
        if (getFaults(name).add(fault.kind())) {
            recordFault(Trace.Kind.FAULT, name, fault.kind(), fault.describeEffect());
            if (fault.kind() == Fault.Kind.CRASH) {
                getNode(name).kill();
                activeDriver = activeDriver.filter(driver -> !driver.equals(name));
            }
            sendActiveFaults(name);
        }
    }

    @Override
    public synchronized void injectMessageLoss() {
        if (getFaults(ALL_NODES).add(Fault.Kind.LOSS)) {
            recordFault(
                    Trace.Kind.FAULT,
                    ALL_NODES,
                    Fault.Kind.LOSS,
                    Fault.ofLoss(Fault.ANY, Fault.ANY, LOSS_PERCENT).describeEffect());
            nodes.keySet().forEach(this::sendActiveFaults);
        }
    }

    @Override
    public synchronized void restartMaster() {
        injectFault(Fault.ofCrash(ClusterProtocol.MASTER));
        clearFault(ClusterProtocol.MASTER, Fault.Kind.CRASH);
    }

    @Override
    public synchronized void clearFaults(String node) {
        List.copyOf(getFaults(node)).forEach(kind -> clearFault(node, kind));
    }

    @Override
    public synchronized void clearAllFaults() {
        List.copyOf(faults.keySet()).forEach(this::clearFaults);
    }

    @Override
    public synchronized void close() {
        closed = true;
        nodes.values().forEach(NodeProcess::kill);
    }

    private void clearFault(String name, Fault.Kind kind) {
        getFaults(name).remove(kind);
        recordFault(
                Trace.Kind.END, name, kind, "recovers from the " + kind.name().toLowerCase(Locale.ROOT));
        if (kind == Fault.Kind.CRASH && !name.startsWith(Driver.NAME)) {
            startNode(name);
        }
        nodes.keySet().forEach(this::sendActiveFaults);
    }

    private NodeProcess addNode(String name) {
        NodeProcess node = new NodeProcess(
                name, invocation.processLauncher(), event -> handleTraceEvent(name, event), this::reportFailure);
        nodes.put(name, node);
        startNode(name);
        return node;
    }

    private void startNode(String name) {
        if (closed) {
            return;
        }
        if (!name.equals(ClusterProtocol.MASTER)) {
            getNode(name)
                    .start(List.of(
                            requireMasterAddress(), input.toAbsolutePath().toString()));
        } else if (masterImplementation == MasterImplementation.PERSISTENT) {
            getNode(name).start(List.of(recoveryDirectory.toString()));
        } else {
            getNode(name).start(List.of());
        }
        sendActiveFaults(name);
    }

    private void sendActiveFaults(String name) {
        getNode(name)
                .sendActiveFaults(Stream.concat(getFaults(name).stream(), getFaults(ALL_NODES).stream())
                        .toList());
    }

    /** Records {@code event} with this process's clock, replacing each node's address with its name. */
    private void handleTraceEvent(String name, TraceEvent event) {
        event.findDetail(NodeProcess.ADDRESS).ifPresent(address -> namesByAddress.put(address, name));
        String[] details = event.details().entrySet().stream()
                .flatMap(detail -> Stream.of(
                        detail.getKey(),
                        detail.getKey().equals("lines")
                                ? detail.getValue()
                                : replaceAddressesWithNames(detail.getValue())))
                .toArray(String[]::new);
        getTrace(name)
                .recordEvent(
                        event.kind(),
                        replaceAddressesWithNames(event.subject()),
                        replaceAddressesWithNames(event.text()),
                        details);
        if (event.findDetail(NodeProcessMain.FINISHED).isPresent()) {
            stopDriver(name);
        } else if (event.findDetail(ClusterTraceRecorder.TOPIC_KEY).equals(Optional.of("member"))) {
            submitFirstJob();
        }
    }

    private synchronized void stopDriver(String driver) {
        activeDriver = activeDriver.filter(name -> !name.equals(driver));
        getNode(driver).kill();
    }

    private String replaceAddressesWithNames(String text) {
        return LOOPBACK_ADDRESS
                .matcher(text)
                .replaceAll(match -> namesByAddress.getOrDefault(match.group(), match.group()));
    }

    private void recordFault(Trace.Kind kind, String name, Fault.Kind fault, String text) {
        getTrace(name).recordEvent(kind, name, text, TraceKeys.ID, name + "/" + fault, TraceKeys.FAULT, fault.name());
    }

    private String requireMasterAddress() {
        CompletableFuture<Address> address = getNode(ClusterProtocol.MASTER).getAddress();
        if (!address.isDone()) {
            throw new InvalidInputException("The master is still starting.");
        }
        return address.join().toString();
    }

    private Set<Fault.Kind> getFaults(String name) {
        return faults.computeIfAbsent(name, _ -> EnumSet.noneOf(Fault.Kind.class));
    }

    private NodeProcess getNode(String name) {
        return requireNonNull(nodes.get(name));
    }

    private static InvalidInputException createWorkerLimitException() {
        return new InvalidInputException(
                "The visualization supports at most " + MAX_WORKERS + " workers on real processes.");
    }
}
