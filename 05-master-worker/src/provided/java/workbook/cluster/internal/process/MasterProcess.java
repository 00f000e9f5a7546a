package workbook.cluster.internal.process;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.actors.api.SystemEvent;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.internal.election.LeaderElectionAgent;
import workbook.cluster.internal.web.StatusServer;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.master.MasterEvent;
import workbook.cluster.master.MasterEvent.PersistenceFailed;
import workbook.cluster.master.MasterSettings;
import workbook.cluster.master.MasterState;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;
import workbook.kit.net.Address;
import workbook.kit.net.JoinToken;
import workbook.kit.net.TcpNetwork;
import workbook.kit.spi.ClusterRoles;
import workbook.kit.storage.MemoryStorage;

/** The {@code master} command. Blocks until the calling thread is interrupted or the master fails. */
final class MasterProcess {

    private static final Duration STATE_TIMEOUT = Duration.ofSeconds(5);

    private final ClusterRoles.MasterOptions options;
    private final ClusterRoles.Endpoint endpoint;
    private final boolean tokenIsGenerated;
    private final AsyncConsoleWriter console;

    MasterProcess(ClusterRoles.MasterOptions options, ClusterRoles.Endpoint configured, AsyncConsoleWriter console) {
        this.options = options;
        this.tokenIsGenerated = configured.token().isEmpty() && !TcpNetwork.isLoopback(configured.host());
        if (options.zookeeper().isPresent() && tokenIsGenerated) {
            throw new InvalidInputException("other machines can reach " + TerminalText.escapeLine(configured.host())
                    + ", and masters that share a ZooKeeper must share a join token: give each the same --token");
        }
        this.endpoint = tokenIsGenerated
                ? new ClusterRoles.Endpoint(
                        configured.host(),
                        configured.advertisedHost(),
                        Optional.of(JoinToken.generateToken()),
                        configured.engine())
                : configured;
        this.console = console;
    }

    void run() throws IOException, InterruptedException {
        // Start the actor last, so that a master that cannot bind both ports registers no member.
        CompletableFuture<ActorRef> master = new CompletableFuture<>();
        try (LeaderElectionAgent election = openElection();
                RecoveryDirectory directory = election == null ? openRecoveryDirectory() : null;
                ClusterNode node =
                        ClusterNode.start(ClusterProtocol.MASTER, endpoint, options.port(), new MemoryStorage());
                StatusServer web = StatusServer.start(
                        new Address(endpoint.host(), options.webPort()),
                        formatJoinCommand(node.getAddress()),
                        options.workerTimeout(),
                        () -> master.thenCompose(ref -> requestState(ref, node)))) {
            printStartupInfo(node.getAddress(), web.getPort());
            if (election == null) {
                master.complete(
                        startSingleMaster(node, Optional.ofNullable(directory).map(RecoveryDirectory::getStore)));
                node.runUntilFailure();
            } else {
                master.complete(startElectableMaster(node));
                try (LeaderElectionLoop electionLoop = new LeaderElectionLoop(election, master.join(), console)) {
                    electionLoop.start(node::reportFailure);
                    node.runUntilFailure();
                }
            }
        }
    }

    private @Nullable LeaderElectionAgent openElection() throws InterruptedException {
        return options.zookeeper().isEmpty()
                ? null
                : LeaderElectionAgent.loadProvider()
                        .open(options.zookeeper().get(), endpoint.token(), console::logLine);
    }

    private @Nullable RecoveryDirectory openRecoveryDirectory() throws IOException {
        return options.recoveryDir().isEmpty()
                ? null
                : RecoveryDirectory.open(options.recoveryDir().get());
    }

    private ActorRef startSingleMaster(ClusterNode node, Optional<PersistenceEngine> store) {
        MasterSettings settings = new MasterSettings(
                node.getAddress(), node.getIncarnation(), options.sweepInterval(), options.workerTimeout());
        Props props = ClusterComponentFactory.createMasterProps(settings, store, this::logEvent);
        return node.getSystem().actorOf(props, ClusterProtocol.MASTER);
    }

    private ActorRef startElectableMaster(ClusterNode node) {
        // The master is not a top-level actor here. If it fails, the process must exit so that a standby is elected.
        node.getSystem().addEventListener(event -> {
            if (event instanceof SystemEvent.ActorFailed failed) {
                node.reportActorFailure(ClusterProtocol.MASTER, failed.cause());
            }
        });
        Props props = ClusterComponentFactory.createElectableMasterProps(
                node.getAddress(), options.sweepInterval(), options.workerTimeout(), this::logEvent);
        return node.getSystem().actorOf(props, ClusterProtocol.MASTER);
    }

    private static CompletableFuture<MasterState> requestState(ActorRef master, ClusterNode node) {
        return node.getSystem()
                .ask(master, new MasterState.RequestMasterState(), STATE_TIMEOUT)
                .thenApply(MasterState.class::cast);
    }

    private void printStartupInfo(Address address, int webPort) {
        console.printLine("Master listening on " + address
                + (address.host().equals(endpoint.host()) ? "" : " (bound to " + endpoint.host() + ")"));
        String webHost = AdvertisedAddress.isWildcard(endpoint.host()) ? "127.0.0.1" : endpoint.host();
        console.printLine("State at http://" + new Address(webHost, webPort) + "/json");
        console.printLine("Watch it at http://" + new Address(webHost, webPort) + "/");
        if (tokenIsGenerated) {
            console.printLine("Join token: " + endpoint.token().orElseThrow());
        }
        console.printLine("Add a worker with: " + formatJoinCommand(address)
                + (endpoint.token().isPresent() ? " --token TOKEN" : ""));
    }

    private String formatJoinCommand(Address address) {
        String command = "./workbook worker " + address + (options.zookeeper().isPresent() ? ",OTHER_MASTERS" : "");
        if (endpoint.engine().equals(ClusterRoles.WORKBOOK_ENGINE)) {
            return command;
        }
        // Pekko replies over a new connection, so a worker on another machine must accept connections.
        return command + " --engine " + endpoint.engine()
                + (ClusterProtocol.isLoopback(address.host()) ? "" : " --host 0.0.0.0");
    }

    private void logEvent(MasterEvent event) {
        console.logLine(event.formatMessage()
                + (event instanceof PersistenceFailed failing
                        ? ": " + failing.cause().getMessage()
                        : ""));
    }
}
