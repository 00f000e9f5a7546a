package workbook.cli.command;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.launch.Program;
import workbook.cli.selfcheck.ValidatedCommand;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.spi.ClusterRoles;
import workbook.kit.zookeeper.ZooKeeperSettings;

/** Base class of {@code master}, {@code worker} and {@code submit}, which run this process as a cluster node. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
abstract class ClusterCommand extends ModuleCommand {
    private static final String MASTER_DESCRIPTION = "The master's address, or a comma-separated list.";
    private static final int MAX_MASTERS = 16;

    @Option(names = "--host", paramLabel = "HOST", description = "The address to listen on (${DEFAULT-VALUE}).")
    private String host = "127.0.0.1";

    @Option(names = "--advertise", paramLabel = "HOST", description = "The host name that other nodes connect to.")
    private @Nullable String advertisedHost;

    @Option(
            names = "--token",
            paramLabel = "SECRET",
            defaultValue = "${env:WORKBOOK_TOKEN}",
            description = "The cluster's join token; also read from WORKBOOK_TOKEN.")
    private @Nullable String token;

    @Option(
            names = "--engine",
            paramLabel = "NAME",
            description = "The actor runtime: workbook or pekko (${DEFAULT-VALUE}).")
    private String engine = ClusterRoles.WORKBOOK_ENGINE;

    @Override
    List<String> getRequiredIntegrations() {
        return switch (engine) {
            case ClusterRoles.WORKBOOK_ENGINE -> List.of();
            case "pekko" -> List.of(engine);
            default -> throw new InvalidInputException("--engine must be workbook or pekko, not '" + engine + "'");
        };
    }

    final int runRole(ServiceAction<ClusterRoles> role) {
        return runService(ClusterRoles.class, getWorkbook().requireModule("05"), roles -> true, role);
    }

    final ClusterRoles.Endpoint createEndpoint() {
        if (host.isBlank()
                || (advertisedHost != null && advertisedHost.isBlank())
                || (token != null && token.isBlank())) {
            throw new InvalidInputException("--host, --advertise and --token cannot be empty");
        }
        return new ClusterRoles.Endpoint(host, Optional.ofNullable(advertisedHost), Optional.ofNullable(token), engine);
    }

    private static List<Address> validateMasters(List<Address> masters) {
        if (masters.isEmpty() || masters.size() > MAX_MASTERS) {
            throw new InvalidInputException("expected 1 to " + MAX_MASTERS + " masters, as HOST:PORT,HOST:PORT");
        }
        return masters.stream().distinct().toList();
    }

    @Command(name = "master", description = "Start a cluster's master.")
    static final class MasterCommand extends ClusterCommand {
        @Option(
                names = "--port",
                paramLabel = "PORT",
                converter = OptionConverters.PortConverter.class,
                description = "For workers and drivers (${DEFAULT-VALUE}); 0 is any free port.")
        private int port = 7077;

        @Option(
                names = "--webui-port",
                paramLabel = "PORT",
                converter = OptionConverters.PortConverter.class,
                description = "Serves /json (${DEFAULT-VALUE}); 0 is any free port.")
        private int webPort = 8080;

        @Option(names = "--recovery-dir", paramLabel = "DIR", description = "The directory of the recovery store.")
        private @Nullable Path recoveryDir;

        @Option(
                names = "--zookeeper",
                paramLabel = "HOST:PORT",
                description =
                        "ZooKeeper servers for leader election and recovery: a comma-separated list, with an optional /chroot.")
        private @Nullable String zookeeper;

        @Option(
                names = "--zookeeper-timeout",
                paramLabel = "TIME",
                description = "The ZooKeeper session timeout, after which a standby becomes leader (10s).")
        private @Nullable Duration zookeeperTimeout;

        @Option(
                names = "--sweep",
                paramLabel = "TIME",
                defaultValue = "5s",
                description = "The interval between checks for timed-out workers (${DEFAULT-VALUE}).")
        private Duration sweepInterval;

        @Option(
                names = "--timeout",
                paramLabel = "TIME",
                defaultValue = "20s",
                description = "The heartbeat timeout of a worker (${DEFAULT-VALUE}).")
        private Duration workerTimeout;

        @Override
        List<String> getRequiredIntegrations() {
            return Stream.concat(
                            super.getRequiredIntegrations().stream(),
                            parseZooKeeperSettings().map(settings -> "zookeeper").stream())
                    .toList();
        }

        @Override
        public Integer call() {
            var options = new ClusterRoles.MasterOptions(
                    port,
                    webPort,
                    Optional.ofNullable(recoveryDir),
                    parseZooKeeperSettings(),
                    sweepInterval,
                    workerTimeout);
            ClusterRoles.Endpoint endpoint = createEndpoint();
            return runRole((roles, context) -> roles.runMaster(options, endpoint, context));
        }

        private Optional<ZooKeeperSettings> parseZooKeeperSettings() {
            if (zookeeper == null && zookeeperTimeout != null) {
                throw new InvalidInputException("--zookeeper-timeout needs --zookeeper");
            }
            if (zookeeper != null && recoveryDir != null) {
                throw new InvalidInputException(
                        "--zookeeper keeps the recovery store in ZooKeeper, so omit --recovery-dir");
            }
            Duration sessionTimeout = Objects.requireNonNullElse(zookeeperTimeout, Duration.ofSeconds(10));
            return Optional.ofNullable(zookeeper).map(text -> ZooKeeperSettings.parse(text, sessionTimeout));
        }
    }

    @Command(name = "worker", description = "Start a worker that registers with a master.")
    static final class WorkerCommand extends ClusterCommand {
        @Parameters(index = "0", arity = "1", split = ",", paramLabel = "HOST:PORT", description = MASTER_DESCRIPTION)
        private List<Address> masters;

        @Option(
                names = "--cores",
                paramLabel = "N",
                converter = OptionConverters.CountConverter.class,
                description = "Cores to offer (all of this machine's).")
        private int cores = Runtime.getRuntime().availableProcessors();

        @Option(
                names = "--memory",
                paramLabel = "SIZE",
                defaultValue = "2G",
                converter = OptionConverters.SizeConverter.class,
                description = "Memory to offer (${DEFAULT-VALUE}).")
        private long memoryBytes;

        @Option(
                names = "--heartbeat",
                paramLabel = "TIME",
                defaultValue = "3s",
                description = "The heartbeat interval (${DEFAULT-VALUE}).")
        private Duration heartbeatInterval;

        @Option(names = "--work-dir", paramLabel = "DIR", description = "For map output (a temporary directory).")
        private @Nullable Path workDir;

        @Option(
                names = "--allow-code",
                description = "Run submitted source files, with your permissions, for anyone who has the code token.")
        private boolean allowCode;

        @Mixin
        private CodeTokenOption codeToken;

        @Option(names = "--freezable", hidden = true)
        private boolean pausable;

        @Override
        public Integer call() {
            if (codeToken.isPresent() && !allowCode) {
                throw new InvalidInputException("--code-token-file needs --allow-code");
            }
            ClusterRoles.Endpoint endpoint = createEndpoint();
            var options = new ClusterRoles.WorkerOptions(
                    validateMasters(masters),
                    cores,
                    memoryBytes,
                    heartbeatInterval,
                    Optional.ofNullable(workDir),
                    pausable,
                    allowCode ? Optional.of(codeToken.readToken(endpoint)) : Optional.empty());
            return runRole((roles, context) -> roles.runWorker(options, endpoint, context));
        }
    }

    @Command(name = "submit", description = "Submit a job or a Java source file to a running cluster.")
    static final class SubmitCommand extends ClusterCommand implements ValidatedCommand {
        @Parameters(index = "0", arity = "1", split = ",", paramLabel = "HOST:PORT", description = MASTER_DESCRIPTION)
        private List<Address> masters;

        @Parameters(index = "1", paramLabel = JobOptions.JOB_LABEL, description = JobOptions.JOB_DESCRIPTION)
        private String job;

        @Parameters(
                index = "2..*",
                paramLabel = JobOptions.ARGUMENT_LABEL,
                description = JobOptions.ARGUMENT_DESCRIPTION)
        private List<String> arguments = new ArrayList<>();

        @Mixin
        private JobOptions options;

        @Mixin
        private CodeTokenOption codeToken;

        @Override
        public void validateArguments() {
            options.validateArguments(job, arguments);
            if (codeToken.isPresent() && !Program.isSourceFileName(job)) {
                throw options.createUsageError("--code-token-file is for a source file; a built-in job ships no code");
            }
        }

        @Override
        public Integer call() {
            List<Address> validMasters = validateMasters(masters);
            ClusterRoles.Endpoint endpoint = createEndpoint();
            if (!Program.isSourceFileName(job)) {
                return runRole((roles, context) ->
                        roles.submitJob(validMasters, options.createRequest(job, arguments), endpoint, context));
            }
            getWorkbook().requireModule("05");
            String token = codeToken.readToken(endpoint);
            return runProgram(
                    job,
                    arguments,
                    (runner, application, context) ->
                            runner.submitApplication(validMasters, application, token, endpoint, context));
        }
    }
}
