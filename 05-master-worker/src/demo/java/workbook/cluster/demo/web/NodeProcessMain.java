package workbook.cluster.demo.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.Props;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.driver.DriverSettings;
import workbook.cluster.internal.web.ClusterTraceRecorder;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.master.MasterSettings;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.cluster.worker.WorkerSettings;
import workbook.kit.host.Host;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.kit.sim.Fault;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.DemoSubprocess;
import workbook.kit.storage.DirectoryStorage;
import workbook.kit.storage.Storage;
import workbook.kit.time.Clock;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceKeys;
import workbook.kit.trace.TraceLog;
import workbook.kit.trace.TraceWriter;

/**
 * The entry point of each process of a {@link MultiProcessClusterRun}. The arguments are the node's name, port and
 * incarnation, followed by an optional recovery directory for a master, or the master's address and the input file for
 * other nodes. Prints trace events to standard output. Each line of standard input lists the active faults.
 */
public final class NodeProcessMain implements DemoSubprocess {
    /** The trace detail key that marks the end of a driver's job. */
    static final String FINISHED = "finished";

    private static final Pattern REMOTE_ACTOR = Pattern.compile("([^/]+)/.*");

    @Override
    public String getModuleId() {
        return "05";
    }

    @Override
    public void run(List<String> arguments, CommandContext invocation) throws IOException {
        String name = arguments.get(0);
        TraceLog log = new TraceLog(Clock.createSystemClock(), 1);
        log.addListener(event -> toPageEvent(event).ifPresent(pageEvent -> {
            invocation.out().println(TraceWriter.toJsonLine(pageEvent));
            invocation.out().flush();
        }));
        Storage storage = new DirectoryStorage(invocation.tempDirectory());
        try (RealHost realHost = RealHost.builder(name)
                .storage(storage)
                .trace(log.createTrace(name))
                .start()) {
            HostFaultInjector faultInjector = new HostFaultInjector(realHost);
            Address bindAddress = new Address("127.0.0.1", Integer.parseInt(arguments.get(1)));
            ActorSystem system = ActorEngine.forName(ActorEngine.WORKBOOK)
                    .start(
                            faultInjector.createHost(),
                            ClusterComponentFactory.createSystemSettings().withBindAddress(bindAddress));
            Address address = system.getAddress().orElseThrow();
            ClusterTraceListener traceListener =
                    new ClusterTraceListener(new ClusterTraceRecorder(_ -> log.createTrace(name)), Address::toString);
            String pid = String.valueOf(ProcessHandle.current().pid());
            traceListener.recordNote(
                    name, "is process " + pid, "process", "pid", pid, NodeProcess.ADDRESS, address.toString());

            NodeIncarnation incarnation = new NodeIncarnation(
                    faultInjector.createHost(), system, address, Long.parseLong(arguments.get(2)), traceListener);
            incarnation.start(arguments.subList(3, arguments.size()), invocation.tempDirectory());
            readFaultCommands(faultInjector);
        }
    }

    private static void readFaultCommands(HostFaultInjector faultInjector) throws IOException {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            faultInjector.setActiveFaults(Stream.of(line.split(" ", -1))
                    .filter(word -> !word.isEmpty())
                    .map(Fault.Kind::valueOf)
                    .collect(Collectors.toSet()));
        }
    }

    /** Keeps cluster view events, and rewrites messages between nodes in the format of the simulator's frame events. */
    private static Optional<TraceEvent> toPageEvent(TraceEvent event) {
        if (event.findDetail(ClusterTraceRecorder.TOPIC_KEY).isPresent()) {
            return Optional.of(event);
        }
        Matcher from = REMOTE_ACTOR.matcher(event.findDetail(TraceKeys.FROM).orElse("outside"));
        Matcher to = REMOTE_ACTOR.matcher(event.findDetail(TraceKeys.TO).orElse(""));
        if (!from.matches() || !to.matches() || from.group(1).equals(to.group(1)) || event.kind() == Trace.Kind.DROP) {
            return Optional.empty();
        }
        String message = event.findDetail(TraceKeys.MESSAGE).orElse("");
        String text = event.kind() == Trace.Kind.SEND
                ? "sends " + message + " to " + to.group(1)
                : "receives " + message + " from " + from.group(1);
        String[] details = {TraceKeys.FROM, from.group(1), TraceKeys.TO, to.group(1), TraceKeys.MESSAGE, message};
        return Optional.of(TraceEvent.of(event.time(), event.node(), event.kind(), event.node(), text, details));
    }

    private record NodeIncarnation(
            Host host, ActorSystem system, Address address, long incarnation, ClusterTraceListener traceListener) {
        void start(List<String> arguments, Path tempDirectory) throws IOException {
            if (host.name().equals(ClusterProtocol.MASTER)) {
                startMaster(
                        arguments.isEmpty()
                                ? Optional.empty()
                                : Optional.of(ClusterComponentFactory.openPersistenceEngine(
                                        new DirectoryStorage(Path.of(arguments.get(0))))));
            } else if (host.name().startsWith(Driver.NAME)) {
                startDriver(
                        Address.parse(arguments.get(0)), TopWordsJob.planJob(Path.of(arguments.get(1)), tempDirectory));
            } else {
                startWorker(Address.parse(arguments.get(0)));
            }
        }

        private void startMaster(Optional<PersistenceEngine> store) {
            traceListener.onMasterStarted();
            MasterSettings settings = new MasterSettings(
                    address, incarnation, ClusterController.SWEEP_INTERVAL, ClusterController.WORKER_TIMEOUT);
            system.actorOf(
                    ClusterComponentFactory.createMasterProps(settings, store, traceListener::onMasterEvent),
                    ClusterProtocol.MASTER);
        }

        private void startWorker(Address master) {
            WorkerSettings settings = new WorkerSettings(
                    new WorkerId(address, incarnation),
                    master,
                    ClusterController.WORKER_RESOURCES,
                    ClusterController.HEARTBEAT_INTERVAL);
            traceListener.onWorkerStarted(settings);
            Props worker = ClusterComponentFactory.createWorkerProps(
                    settings,
                    ClusterComponentFactory.createExecutorFactory(host, ClusterController.TRANSFER_SETTINGS),
                    host.random("retries"),
                    event -> traceListener.onWorkerEvent(settings.id(), event));
            system.actorOf(worker, ClusterProtocol.WORKER);
        }

        private void startDriver(Address master, TopWordsJob job) {
            traceListener.onDriverStarted(host.name());
            DriverSettings settings = new DriverSettings(
                    List.of(master), new AppId(address, incarnation), 1, ClusterController.TRANSFER_SETTINGS);
            Consumer<DriverEvent> listener = event -> {
                traceListener.onDriverEvent(event);
                job.onDriverEvent(event, traceListener);
                if (event instanceof DriverEvent.JobFinished) {
                    traceListener.recordNote(host.name(), "exits", "exit", FINISHED, "yes");
                }
            };
            system.actorOf(
                    ClusterComponentFactory.createDriverProps(settings, job.files(), host, listener), Driver.NAME);
        }
    }
}
