package workbook.cluster.internal.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.PauseHost;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.internal.recovery.LogPersistenceEngine;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.worker.WorkerSettings;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;
import workbook.kit.net.TcpNetwork;
import workbook.kit.spi.ClusterRoles;
import workbook.kit.storage.MemoryStorage;
import workbook.testkit.Await;

/** Tests the {@code master} and {@code worker} commands over TCP on loopback. */
class StandaloneClusterTest {
    private static final ClusterRoles.Endpoint LOOPBACK = createEndpoint(null);
    private static final Duration LONG_TIMEOUT = Duration.ofHours(1);

    private final ClusterRoles roles = new StandaloneCluster();
    private final Deque<RunningCommand> runningCommands = new ArrayDeque<>();

    @TempDir
    Path tempDirectory;

    @AfterEach
    void stopCommands() {
        runningCommands.forEach(RunningCommand::close);
    }

    @Test
    void listsAWorkerInTheJsonUntilItDeregisters() throws IOException {
        RunningCommand master = startMaster(0, 0, null, LOOPBACK);
        RunningCommand worker = startWorker(awaitAddress(master), LOOPBACK, false);
        String id = worker.awaitOutput(" as (\\S+),.*Joined the master");

        JsonNode json = fetchJson(master);
        assertThat(json.get("status").asString()).isEqualTo("ALIVE");
        assertThat(json.get("aliveworkers").asInt()).isEqualTo(1);
        assertThat(json.at("/workers/0/id").asString()).isEqualTo(id);
        assertThat(json.at("/workers/0/state").asString()).isEqualTo("ALIVE");
        assertThat(json.at("/workers/0/cores").asInt()).isEqualTo(3);
        assertThat(json.at("/workers/0/memory").asInt()).isEqualTo(2048);

        worker.interrupt();
        master.awaitOutput(Pattern.quote(id + " left"));
        assertThat(fetchJson(master).at("/workers/0/state").asString()).isEqualTo("DEAD");
        assertThat(fetchJson(master).get("cores").asInt()).isZero();
        assertThat(tempDirectory.resolve("work")).isEmptyDirectory();
    }

    @Test
    void recoversAWorkerFromTheStoreAfterAMasterRestart() {
        Path store = tempDirectory.resolve("store é 存");
        RunningCommand first = startMaster(0, 0, store, LOOPBACK);
        RunningCommand worker = startWorker(awaitAddress(first), LOOPBACK, false);
        worker.awaitOutput("Joined the master");
        first.interrupt();
        worker.awaitOutput("No master at");

        RunningCommand second = startMaster(awaitAddress(first).port(), 0, store, LOOPBACK);

        second.awaitOutput("Recovering.* 1\\R.*joined.*Recovered.*never answered: 0");
    }

    @Test
    void rejectsASecondMasterOnTheSameStore() {
        awaitAddress(startMaster(0, 0, tempDirectory, LOOPBACK));

        assertRejected(startMaster(0, 0, tempDirectory, LOOPBACK), "another master is using");
    }

    @Test
    void reportsACorruptStoreWithoutModifyingIt() throws IOException {
        Path file = Files.writeString(tempDirectory.resolve(LogPersistenceEngine.FILE_NAME), "not a recovery log");

        assertRejected(startMaster(0, 0, tempDirectory, LOOPBACK), file.toString());
        assertThat(file).hasContent("not a recovery log");
    }

    @Test
    void reportsAPortInUseWithNoOtherOutput() {
        RunningCommand first = startMaster(0, 0, null, LOOPBACK);

        assertRejected(startMaster(awaitAddress(first).port(), 0, null, LOOPBACK), "the port is in use");
        RunningCommand second = startMaster(0, awaitWebPort(first), null, LOOPBACK);
        assertRejected(second, "in use or reserved; choose one with --webui-port");
        assertThat(second.getOutput()).isEmpty();
    }

    @Test
    void rejectsAWorkerWithTheWrongToken() {
        Address master = awaitAddress(startMaster(0, 0, null, createEndpoint("secret")));

        assertRejected(startWorker(master, createEndpoint("guess"), false), "wrong token");
        assertRejected(startWorker(master, LOOPBACK, false), "wrong token");
        startWorker(master, createEndpoint("secret"), false).awaitOutput("Joined the master");
    }

    @Test
    void acceptsAnyHostAliasAndRepliesWithTheAdvertisedAddress() {
        RunningCommand master = startMaster(
                0, 0, null, new ClusterRoles.Endpoint("127.0.0.1", Optional.of("localhost"), Optional.empty()));

        startWorker(new Address("127.0.0.1", awaitAddress(master).port()), LOOPBACK, false)
                .awaitOutput("Joined the master at localhost:");
    }

    @Test
    void servesOnlyGetRequestsWithALoopbackHostHeader() throws IOException {
        RunningCommand master = startMaster(0, 0, null, LOOPBACK);

        for (String host : List.of("localhost", "LOCALHOST:80", "127.0.0.1:8080", "[::1]:8080")) {
            assertThat(sendHttpRequest(master, "GET /json/", host)).as(host).startsWith("HTTP/1.1 200");
        }
        for (String host : List.of("example.test", "127.0.0.1.example.test", "localhost.example.test:80", "")) {
            assertThat(sendHttpRequest(master, "GET /json", host)).as(host).startsWith("HTTP/1.1 403");
        }
        assertThat(sendHttpRequest(master, "POST /json", "localhost")).startsWith("HTTP/1.1 405");
        assertThat(sendHttpRequest(master, "GET /", "localhost"))
                .startsWith("HTTP/1.1 200")
                .contains("<!DOCTYPE html>");
        assertThat(sendHttpRequest(master, "GET /nothing", "localhost")).startsWith("HTTP/1.1 404");
    }

    @Test
    void closesOnlyTheConnectionThatSentAMalformedFrame() throws Exception {
        RunningCommand master = startMaster(0, 0, null, LOOPBACK);
        RunningCommand worker = startWorker(awaitAddress(master), LOOPBACK, false);
        worker.awaitOutput("Joined");
        String validFrame = new String(captureRegistrationFrame(), ISO_8859_1);
        // In CBOR, 19 1e61 is 7777, and 39 1e61 is -7778.
        String negativeCores = validFrame.replace("\031\036a", "\071\036a");
        String unknownType = validFrame.replace("RegisterWorker", "RegisterWalrus");
        String invalidName = validFrame.replace("testhost", "test\033[2J");

        try (TcpNetwork network = new TcpNetwork("client", null)) {
            for (String frame : List.of(
                    "garbage",
                    validFrame.substring(0, validFrame.length() / 2),
                    negativeCores,
                    unknownType,
                    invalidName)) {
                CapturingFrameListener listener = new CapturingFrameListener();
                network.connect(awaitAddress(master), listener).send(frame.getBytes(ISO_8859_1));
                Await.waitUntil("the master closes the connection", listener.closed::isDone);
            }
            assertThat(fetchJson(master).get("workers")).hasSize(1);

            network.connect(awaitAddress(master), new CapturingFrameListener()).send(validFrame.getBytes(ISO_8859_1));
            master.awaitOutput("joined with 7777 cores");
        }
        assertThat(worker.getOutput()).doesNotContain("No master");
    }

    @Test
    void pausesOnlyADemoWorker() throws Exception {
        Address master = awaitAddress(startMaster(0, 0, null, LOOPBACK));
        RunningCommand defaultWorker = startWorker(master, LOOPBACK, false);
        RunningCommand pausable = startWorker(master, LOOPBACK, true);
        pausable.awaitOutput("Joined");
        defaultWorker.awaitOutput("Joined");

        try (ClusterNode demo = ClusterNode.start("demo", LOOPBACK, 0, new MemoryStorage())) {
            for (RunningCommand worker : List.of(defaultWorker, pausable)) {
                demo.getSystem()
                        .actorSelection(ClusterProtocol.getHostPausePath(awaitAddress(worker)))
                        .tell(new PauseHost(ofMillis(50)));
            }
            pausable.awaitOutput("Paused for 50 ms.*Resumed");
        }
        assertThat(defaultWorker.getOutput()).doesNotContain("Paused");
    }

    @Test
    void detectsAWorkerUnreachableFromRemoteHosts() {
        List<Address> localMasters = List.of(new Address("localhost", 1));
        // RFC 5737 reserves this address for documentation, so it is never local. Nothing is sent to it.
        List<Address> remoteMasters = List.of(new Address("203.0.113.7", 1));

        assertThat(ReachabilityCheck.isUnreachable(LOOPBACK, remoteMasters)).isTrue();
        assertThat(ReachabilityCheck.isUnreachable(LOOPBACK, localMasters)).isFalse();
        assertThat(ReachabilityCheck.isUnreachable(
                        new ClusterRoles.Endpoint("0.0.0.0", Optional.empty(), Optional.empty()), remoteMasters))
                .isFalse();
        assertThat(ReachabilityCheck.isUnreachable(
                        new ClusterRoles.Endpoint("127.0.0.1", Optional.of("tunnel:9000"), Optional.empty()),
                        remoteMasters))
                .isFalse();
    }

    @Test
    void registersWithOneMasterAfterAnotherRejectsIt() {
        Address otherMaster = awaitAddress(startMaster(0, 0, null, createEndpoint("another")));
        RunningCommand master = startMaster(0, 0, null, LOOPBACK);
        var options = new ClusterRoles.WorkerOptions(
                List.of(otherMaster, awaitAddress(master)), 1, 1 << 30, ofMillis(50), Optional.empty(), false);
        RunningCommand worker = startCommand(invocation -> roles.runWorker(options, LOOPBACK, invocation));
        worker.awaitOutput("Joined");
        worker.awaitOutput("No master at " + otherMaster + " \\(wrong token");

        worker.interrupt();

        master.awaitOutput("left, and is removed");
    }

    @Test
    void parsesTheAdvertisedAddress() {
        assertThat(parseAdvertisedAddress("lab-7")).isEqualTo(new Address("lab-7", 0));
        assertThat(parseAdvertisedAddress("lab-7:9000")).isEqualTo(new Address("lab-7", 9000));
        assertThat(parseAdvertisedAddress("fd00::7")).isEqualTo(new Address("fd00::7", 0));
        assertThat(parseAdvertisedAddress("[fd00::7]")).isEqualTo(new Address("fd00::7", 0));
        assertThat(parseAdvertisedAddress("[fd00::7]:9000")).isEqualTo(new Address("fd00::7", 9000));
        for (String invalidAddress : List.of("0.0.0.0", "::", "", "two words", "lab:port")) {
            assertThatThrownBy(() -> parseAdvertisedAddress(invalidAddress))
                    .as(invalidAddress)
                    .isInstanceOf(InvalidInputException.class);
        }
    }

    /** Captures the first frame and the first close reason. */
    private static final class CapturingFrameListener implements FrameListener {
        final CompletableFuture<byte[]> frame = new CompletableFuture<>();
        final CompletableFuture<String> closed = new CompletableFuture<>();

        @Override
        public void onFrame(Connection from, byte[] bytes) {
            frame.complete(bytes);
        }

        @Override
        public void onClosed(Connection connection, String reason) {
            closed.complete(reason);
        }
    }

    private static byte[] captureRegistrationFrame() {
        try (TcpNetwork network = new TcpNetwork("listener", null);
                ClusterNode node = ClusterNode.start("testhost", LOOPBACK, 0, new MemoryStorage())) {
            CapturingFrameListener listener = new CapturingFrameListener();
            var settings = new WorkerSettings(
                    ClusterTestData.createWorkerId("testhost"),
                    network.listen(new Address("127.0.0.1", 0), listener),
                    new Resources(7777, 1),
                    ClusterTestData.HEARTBEAT_INTERVAL);
            node.getSystem()
                    .actorOf(ClusterComponentFactory.createWorkerProps(
                            settings, ClusterTestData::createIdleExecutorProps, new Random(1), event -> {}));
            Await.waitUntil("the worker registers", listener.frame::isDone);
            return listener.frame.join();
        }
    }

    private static Address parseAdvertisedAddress(String text) {
        return AdvertisedAddress.of(new ClusterRoles.Endpoint("127.0.0.1", Optional.of(text), Optional.empty()));
    }

    private static ClusterRoles.Endpoint createEndpoint(String token) {
        return new ClusterRoles.Endpoint("127.0.0.1", Optional.empty(), Optional.ofNullable(token));
    }

    private RunningCommand startMaster(int port, int webPort, Path store, ClusterRoles.Endpoint endpoint) {
        var options = new ClusterRoles.MasterOptions(
                port, webPort, Optional.ofNullable(store), LONG_TIMEOUT.dividedBy(4), LONG_TIMEOUT);
        return startCommand(invocation -> roles.runMaster(options, endpoint, invocation));
    }

    private RunningCommand startWorker(Address master, ClusterRoles.Endpoint endpoint, boolean pausable) {
        var options = new ClusterRoles.WorkerOptions(
                List.of(master), 3, 2L << 30, ofMillis(50), Optional.of(tempDirectory.resolve("work")), pausable);
        return startCommand(invocation -> roles.runWorker(options, endpoint, invocation));
    }

    private RunningCommand startCommand(RunningCommand.Command command) {
        runningCommands.push(new RunningCommand(tempDirectory, command));
        return runningCommands.peek();
    }

    private static void assertRejected(RunningCommand command, String expectedMessage) {
        assertThat(command.awaitFailure())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(expectedMessage);
    }

    private static Address awaitAddress(RunningCommand node) {
        return Address.parse(node.awaitOutput("listening on (\\S+)\\s"));
    }

    private static int awaitWebPort(RunningCommand master) {
        return Integer.parseInt(master.awaitOutput(":(\\d+)/json"));
    }

    private static JsonNode fetchJson(RunningCommand master) throws IOException {
        String response = sendHttpRequest(master, "GET /json", "localhost");
        return JsonMapper.shared().readTree(response.substring(response.indexOf('{')));
    }

    /** Uses a raw socket, because the JDK's HTTP clients do not allow setting the {@code Host} header. */
    private static String sendHttpRequest(RunningCommand master, String requestLine, String host) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), awaitWebPort(master))) {
            String head = requestLine + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(head.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
