package workbook.integrations.zookeeper;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.cluster.demo.ChildProcessGroup;
import workbook.cluster.demo.ClusterDemoSettings;
import workbook.cluster.demo.TimestampedPrinter;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.process.ClusterNode;
import workbook.cluster.internal.process.DriverProcess;
import workbook.cluster.internal.submit.ConsoleProgressReporter;
import workbook.kit.net.Address;
import workbook.kit.process.ChildProcess;
import workbook.kit.spi.ClusterRoles.Endpoint;
import workbook.kit.spi.CommandContext;
import workbook.kit.storage.DirectoryStorage;
import workbook.kit.time.Clock;

/** Runs a failover and prints the output of each process. The driver runs in this process. Single use. */
final class FailoverScenario implements AutoCloseable {
    static final int SESSION_SECONDS = 4;

    private static final int WORKERS = 2;
    private static final Endpoint LOOPBACK = new Endpoint("127.0.0.1", Optional.empty(), Optional.empty());
    private static final String LISTENING = "listening on (\\S+)";

    /** Matches the timestamped log lines, except for routine events. */
    private static final Pattern EVENT_LINE = Pattern.compile(
            "[\\d:]{8} {2}(?!Workers alive|executor-|Started|Stopped|The master at \\S+ is a standby)(.*)");

    private static final Pattern ADDRESS_OR_ID = Pattern.compile("(?:\\w+-\\d+-)?127\\.0\\.0\\.1[:-](\\d+)");

    private final CommandContext context;
    private final String connectString;
    private final TimestampedPrinter printer;
    private final ChildProcessGroup processes;
    private final Map<Integer, String> namesByPort = new ConcurrentHashMap<>();

    FailoverScenario(CommandContext context, String connectString) {
        this.context = context;
        this.connectString = connectString;
        this.printer = new TimestampedPrinter(context.out(), Clock.createSystemClock());
        this.processes = new ChildProcessGroup(context.processLauncher());
    }

    void run(Path input, Path output) throws IOException, InterruptedException {
        String master = "master --port 0 --webui-port 0 --zookeeper " + connectString + " --zookeeper-timeout "
                + SESSION_SECONDS + "s";
        ChildProcess first = startProcess("master-1", master);
        Address firstAddress = Address.parse(first.awaitLine(LISTENING));
        first.awaitLine("(Elected)");
        ChildProcess second = startProcess("master-2", master);
        List<Address> masters = List.of(firstAddress, Address.parse(second.awaitLine(LISTENING)));
        for (int number = 1; number <= WORKERS; number++) {
            startProcess("worker-" + number, "worker " + masters.get(0) + "," + masters.get(1) + " --cores 1")
                    .awaitLine("(Joined)");
        }

        try (ClusterNode driver = ClusterNode.start(
                Driver.NAME,
                LOOPBACK,
                0,
                new DirectoryStorage(context.tempDirectory().resolve(Driver.NAME)))) {
            namesByPort.put(driver.getAddress().port(), "the job");
            ConsoleProgressReporter progress = new ConsoleProgressReporter(
                    worker -> worker.address().toString(), line -> printLine(Driver.NAME, line));
            DriverProcess.run(
                    driver,
                    masters,
                    WORKERS,
                    ClusterDemoSettings.planWordCount(input, output),
                    progress.andThen(new LeaderFaultInjector(first, second)));
            second.awaitLine("(FINISHED)");
        }
    }

    @Override
    public void close() {
        processes.close();
    }

    private ChildProcess startProcess(String name, String command) throws IOException {
        Pattern listening = Pattern.compile(LISTENING);
        return processes.startProcess(name, command, line -> {
            Matcher listeningLine = listening.matcher(line);
            Matcher eventLine = EVENT_LINE.matcher(line);
            if (listeningLine.find()) {
                namesByPort.put(Address.parse(listeningLine.group(1)).port(), name);
                printer.printLine(name, "is listening on " + listeningLine.group(1));
            } else if (eventLine.matches()) {
                printLine(name, eventLine.group(1));
            }
        });
    }

    private void printLine(String nodeName, String line) {
        printer.printLine(
                nodeName,
                ADDRESS_OR_ID
                        .matcher(line)
                        .replaceAll(match -> namesByPort.getOrDefault(Integer.valueOf(match.group(1)), "$0")));
    }

    /** Kills the leader when the first reduce task is launched. Confined to the driver actor. */
    private final class LeaderFaultInjector implements Consumer<DriverEvent> {
        private final ChildProcess leader;
        private final ChildProcess standby;
        private boolean faultInjected;

        LeaderFaultInjector(ChildProcess leader, ChildProcess standby) {
            this.leader = leader;
            this.standby = standby;
        }

        @Override
        public void accept(DriverEvent event) {
            if (!faultInjected
                    && event instanceof DriverEvent.AttemptLaunching launching
                    && launching.attempt().task().stage().index() > 0) {
                faultInjected = true;
                printer.printLine(
                        leader.getName(),
                        "IS KILLED. Tasks do not need a master, so the demo delays the reduce tasks;");
                printer.printLine("", "otherwise this short job would finish before the failover");
                leader.kill();
                try {
                    standby.awaitLine("(Recovered)");
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }
}
