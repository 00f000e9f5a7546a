package workbook.integrations.pekko;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.cluster.internal.code.ApplicationCode;
import workbook.cluster.internal.code.ArchiveClassLoader;
import workbook.cluster.internal.code.TokenCodeAccess;
import workbook.cluster.internal.driver.ClusterRddBackend;
import workbook.cluster.internal.process.ClusterNode;
import workbook.cluster.internal.process.DriverProcess;
import workbook.cluster.internal.process.RunningCommand;
import workbook.cluster.internal.process.StandaloneCluster;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.spi.ClusterRoles;
import workbook.kit.spi.ClusterRoles.Endpoint;
import workbook.kit.spi.JobRequest;
import workbook.kit.storage.MemoryStorage;
import workbook.rdd.JavaPairRDD;
import workbook.rdd.JavaSparkContext;
import workbook.rdd.internal.InMemoryApplicationFiles;
import workbook.rdd.spi.ApplicationEnvironment;

/** Tests the {@code master}, {@code worker} and {@code submit} commands with {@code --engine pekko}, on loopback. */
@Timeout(300)
@SuppressWarnings("NullAway.Init") // JUnit injects directory
class ClusterOnPekkoTest {
    private static final Endpoint PEKKO_ENDPOINT = createEndpoint(PekkoEngine.NAME, "secret");
    private static final Endpoint WORKBOOK_ENDPOINT = createEndpoint(ClusterRoles.WORKBOOK_ENGINE, "secret");
    private static final String CODE_TOKEN = "code secret";
    private static final Duration LONG_TIMEOUT = Duration.ofHours(1);

    private final ClusterRoles roles = new StandaloneCluster();
    private final List<RunningCommand> commands = new ArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void interruptCommands() {
        commands.forEach(RunningCommand::close);
    }

    @Test
    void countsMultiChunkFileOnTwoWorkersAndDeregistersWorker() throws IOException {
        RunningCommand master = startMaster(0, PEKKO_ENDPOINT);
        RunningCommand stoppedWorker = startWorker(awaitAddress(master), PEKKO_ENDPOINT);
        startWorker(awaitAddress(master), PEKKO_ENDPOINT).awaitOutput("Joined");
        stoppedWorker.awaitOutput("Joined");
        String words =
                IntStream.range(0, 200_000).mapToObj(n -> "wörd" + n % 50_021).collect(Collectors.joining(" "));

        submitJob(awaitAddress(master), words, PEKKO_ENDPOINT).awaitOutput("The output is in");

        assertThat(ReferenceWordCount.readOutputCounts(directory.resolve("counts")))
                .isEqualTo(ReferenceWordCount.countWords(words));
        master.awaitOutput("is FINISHED");
        stoppedWorker.interrupt();
        master.awaitOutput("left, and is removed");
    }

    @Test
    void recomputesAnApplicationsShuffleOutputAfterItsWorkerStops() throws IOException {
        Address master = awaitAddress(startMaster(0, PEKKO_ENDPOINT));
        RunningCommand firstWorker = startWorker(master, PEKKO_ENDPOINT, Optional.of(CODE_TOKEN));
        ApplicationCode code = new ApplicationCode(
                "sums",
                getClass().getClassLoader(),
                ArchiveClassLoader.createArchive(Map.of()),
                new TokenCodeAccess(CODE_TOKEN));
        try (ClusterNode driver = ClusterNode.start("driver", PEKKO_ENDPOINT, 0, new MemoryStorage());
                ClusterRddBackend backend = DriverProcess.startApplication(driver, List.of(master), 1, code, _ -> {})) {
            JavaPairRDD<Integer, Integer> sums = new ApplicationEnvironment(backend, new InMemoryApplicationFiles())
                    .callMain(JavaSparkContext::new)
                    .parallelize(List.of(1, 2, 3, 4), 2)
                    .keyBy(number -> number % 2)
                    .reduceByKey(Integer::sum);
            assertThat(sums.count()).isEqualTo(2);

            firstWorker.interrupt();
            startWorker(master, PEKKO_ENDPOINT, Optional.of(CODE_TOKEN));

            assertThat(sums.collectAsMap()).isEqualTo(Map.of(0, 6, 1, 4));
        }
    }

    @Test
    void keepsWorkerAndJobAcrossMasterRestart() throws IOException {
        RunningCommand first = startMaster(0, PEKKO_ENDPOINT);
        Address address = awaitAddress(first);
        RunningCommand submit = submitJob(address, "to be or not to be", PEKKO_ENDPOINT);
        submit.awaitOutput("Waiting for a worker");
        first.interrupt();
        RunningCommand worker = startWorker(address, PEKKO_ENDPOINT);
        worker.awaitOutput("No master at");

        RunningCommand second = startMaster(address.port(), PEKKO_ENDPOINT);
        submit.awaitOutput("The output is in");
        second.awaitOutput("is FINISHED");
        second.interrupt();

        startMaster(address.port(), PEKKO_ENDPOINT).awaitOutput("Recovering.*joined.*Recovered.*never answered: 0");
        assertThat(ReferenceWordCount.readOutputCounts(directory.resolve("counts")))
                .isEqualTo(ReferenceWordCount.countWords("to be or not to be"));
    }

    @Test
    void reportsEachConfigurationErrorInOneLine() throws IOException {
        RunningCommand master = startMaster(0, PEKKO_ENDPOINT);
        Address address = awaitAddress(master);
        Endpoint wrongTokenEndpoint = createEndpoint(PekkoEngine.NAME, "guess");

        assertRejected(startMaster(address.port(), PEKKO_ENDPOINT), "the port is in use");
        assertRejected(startWorker(address, wrongTokenEndpoint), "wrong token");
        assertRejected(submitJob(address, "a", wrongTokenEndpoint), "--token");
        assertRejected(
                startWorker(new Address("localhost", address.port()), PEKKO_ENDPOINT),
                "the peer advertises " + address);
        master.interrupt();
        assertRejected(submitJob(address, "a", PEKKO_ENDPOINT), "no master at " + address + " (cannot connect)");
    }

    @Test
    void reportsEngineOptionOnEngineMismatch() throws IOException {
        Address workbookMasterAddress = awaitAddress(startMaster(0, WORKBOOK_ENDPOINT));
        assertRejected(startWorker(workbookMasterAddress, PEKKO_ENDPOINT), "wrong engine");
        assertRejected(submitJob(workbookMasterAddress, "a", PEKKO_ENDPOINT), "wrong engine");

        RunningCommand master = startMaster(0, PEKKO_ENDPOINT);
        Address pekkoMasterAddress = awaitAddress(master);
        master.awaitOutput(
                "Add a worker with: ./workbook worker " + pekkoMasterAddress + " --engine pekko --token TOKEN");
        startWorker(pekkoMasterAddress, WORKBOOK_ENDPOINT).awaitOutput("No master at .*--engine pekko");
        assertRejected(submitJob(pekkoMasterAddress, "a", WORKBOOK_ENDPOINT), "--engine pekko");
    }

    private RunningCommand startMaster(int port, Endpoint endpoint) {
        Optional<Path> store = Optional.of(directory.resolve(endpoint.engine() + "-" + port));
        var options = new ClusterRoles.MasterOptions(port, 0, store, LONG_TIMEOUT, LONG_TIMEOUT);
        return startCommand(context -> roles.runMaster(options, endpoint, context));
    }

    private RunningCommand startWorker(Address master, Endpoint endpoint) {
        return startWorker(master, endpoint, Optional.empty());
    }

    private RunningCommand startWorker(Address master, Endpoint endpoint, Optional<String> codeToken) {
        Duration heartbeatInterval = Duration.ofMillis(200);
        var options = new ClusterRoles.WorkerOptions(
                List.of(master), 1, 1 << 30, heartbeatInterval, Optional.empty(), false, codeToken);
        return startCommand(context -> roles.runWorker(options, endpoint, context));
    }

    private RunningCommand submitJob(Address master, String text, Endpoint endpoint) throws IOException {
        Path input = Files.writeString(directory.resolve("words"), text);
        JobRequest job = new JobRequest("word-count", List.of(input), directory.resolve("counts"), 2, 600_000, UTF_8);
        return startCommand(context -> roles.submitJob(List.of(master), job, endpoint, context));
    }

    private RunningCommand startCommand(RunningCommand.Command command) {
        RunningCommand running = new RunningCommand(directory.resolve("temp-" + commands.size()), command);
        commands.add(0, running);
        return running;
    }

    private static Address awaitAddress(RunningCommand master) {
        return Address.parse(master.awaitOutput("Master listening on (\\S+)\\R"));
    }

    private static void assertRejected(RunningCommand command, String expectedMessage) {
        assertThat(command.awaitFailure())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(expectedMessage);
    }

    private static Endpoint createEndpoint(String engine, String token) {
        return new Endpoint("127.0.0.1", Optional.empty(), Optional.of(token), engine);
    }
}
