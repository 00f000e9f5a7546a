package workbook.integrations.zookeeper;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.test.TestingServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.cluster.demo.ClusterDemoSettings;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.process.ClusterNode;
import workbook.cluster.internal.process.DriverProcess;
import workbook.cluster.internal.process.RunningCommand;
import workbook.cluster.internal.process.StandaloneCluster;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.spi.ClusterRoles;
import workbook.kit.spi.ClusterRoles.Endpoint;
import workbook.kit.storage.DirectoryStorage;
import workbook.kit.zookeeper.ZooKeeperSettings;
import workbook.testkit.Await;

/** Runs the cluster commands on threads of this process, over TCP. All timeouts are one hour, so none expires. */
@SuppressWarnings("NullAway.Init") // JUnit sets the fields
class StandbyMastersTest {
    private static final Endpoint ENDPOINT = new Endpoint("127.0.0.1", Optional.empty(), Optional.of("secret"));

    private final ClusterRoles roles = new StandaloneCluster();
    private final Deque<RunningCommand> startedCommands = new ArrayDeque<>();
    private TestingServer server;
    private ZooKeeperSettings settings;

    @TempDir
    Path directory;

    @BeforeEach
    void startZooKeeper() throws IOException {
        server = EmbeddedZooKeeper.start(directory.resolve("zookeeper"));
        settings = ZooKeeperSettings.parse(server.getConnectString() + "/class", ofHours(1));
    }

    @AfterEach
    void stopCommandsAndServer() throws IOException {
        startedCommands.forEach(RunningCommand::close);
        server.close();
    }

    @Test
    void failsOverToStandbyDuringJob() throws Exception {
        RunningCommand first = startLeader();
        RunningCommand second = startMaster(ENDPOINT);
        List<Address> masters = List.of(awaitAddress(second), awaitAddress(first));
        startWorker(masters).awaitOutput("Joined");
        startWorker(masters).awaitOutput("Joined");
        assertThat(fetchStateJson(first).get("aliveworkers").asInt()).isEqualTo(2);
        assertThat(fetchStateJson(second).get("status").asString()).isEqualTo("STANDBY");
        Path input = Files.writeString(directory.resolve("words"), "to be or not to be\n".repeat(500));
        Path output = directory.resolve("counts");

        try (ClusterNode driver =
                ClusterNode.start(Driver.NAME, ENDPOINT, 0, new DirectoryStorage(directory.resolve("driver")))) {
            DriverProcess.run(driver, masters, 2, ClusterDemoSettings.planWordCount(input, output), event -> {
                if (event instanceof DriverEvent.AttemptLaunching launching
                        && launching.attempt().task().stage().index() > 0) {
                    first.interrupt();
                    second.awaitOutput("term 2.*Recovered: executors kept: 2, members that never answered: 0");
                }
            });
            second.awaitOutput("is FINISHED");
        }

        assertThat(ReferenceWordCount.verifyOutput(input, output)).isNotNull();
        assertThat(fetchStateJson(second).get("status").asString()).isEqualTo("ALIVE");
        assertThat(fetchStateJson(second).get("aliveworkers").asInt()).isEqualTo(2);
    }

    @Test
    void becomesStandbyAfterLosingLeadershipAndCanBeReelected() throws Exception {
        RunningCommand first = startLeader();
        try (CuratorFramework client = CuratorClientFactory.createClient(settings, ENDPOINT.token())) {
            String electionPath = "/class/workbook/election";
            String latchNodePath = electionPath + "/"
                    + client.getChildren().forPath(electionPath).get(0);
            RunningCommand second = startMaster(ENDPOINT);
            RunningCommand worker = startWorker(List.of(awaitAddress(first), awaitAddress(second)));
            worker.awaitOutput("Joined");
            Await.waitUntil(
                    "both masters have created a latch node",
                    () -> client.getChildren().forPath(electionPath).size() == 2);

            client.delete().forPath(latchNodePath);

            first.awaitOutput("STANDBY: term 1 ended");
            assertThat(fetchStateJson(first).get("status").asString()).isEqualTo("STANDBY");
            worker.awaitOutput("leads in term 2.*Joined");
            second.interrupt();
            first.awaitOutput("leads in term 3.*Recovered.*never answered: 0");
            worker.interrupt();
            first.awaitOutput("left, and is removed");
        }
    }

    @Test
    void registersWorkerOnlyAfterStandbyBecomesLeader() throws IOException {
        RunningCommand first = startLeader();
        RunningCommand second = startMaster(ENDPOINT);
        RunningCommand worker = startWorker(List.of(awaitAddress(second)));

        worker.awaitOutput("is a standby.*list every master");
        assertThat(fetchStateJson(second).get("workers")).isEmpty();
        first.interrupt();

        worker.awaitOutput("Joined");
    }

    @Test
    void requiresExplicitTokenOnNonLoopbackAddress() {
        RunningCommand master = startMaster(new Endpoint("0.0.0.0", Optional.empty(), Optional.empty()));

        assertThat(master.awaitFailure())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("the same --token");
    }

    private RunningCommand startLeader() {
        RunningCommand master = startMaster(ENDPOINT);
        master.awaitOutput("Elected");
        return master;
    }

    private RunningCommand startMaster(Endpoint endpoint) {
        var options =
                new ClusterRoles.MasterOptions(0, 0, Optional.empty(), Optional.of(settings), ofHours(1), ofHours(1));
        return startCommand(context -> roles.runMaster(options, endpoint, context));
    }

    private RunningCommand startWorker(List<Address> masters) {
        var options = new ClusterRoles.WorkerOptions(masters, 1, 1 << 30, ofMillis(100), Optional.empty(), false);
        return startCommand(context -> roles.runWorker(options, ENDPOINT, context));
    }

    private RunningCommand startCommand(RunningCommand.Command command) {
        RunningCommand running = new RunningCommand(directory, command);
        startedCommands.push(running);
        return running;
    }

    private static Address awaitAddress(RunningCommand node) {
        return Address.parse(node.awaitOutput("listening on (\\S+)\\s"));
    }

    private static JsonNode fetchStateJson(RunningCommand master) throws IOException {
        URI stateUri = URI.create(master.awaitOutput("State at (\\S+)\\s"));
        try (InputStream in = stateUri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return JsonMapper.shared().readTree(in);
        }
    }
}
