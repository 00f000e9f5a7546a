package workbook.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import workbook.actors.api.Props;
import workbook.calls.api.MapReduce;
import workbook.calls.internal.task.TaskBody;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.internal.executor.ExecutorBackend;
import workbook.cluster.internal.process.ClusterNode;
import workbook.cluster.internal.process.DriverProcess;
import workbook.cluster.internal.submit.DiskJobFiles;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.master.MasterSettings;
import workbook.cluster.worker.ExecutorFactory;
import workbook.cluster.worker.WorkerSettings;
import workbook.kit.RunFailedException;
import workbook.kit.spi.ClusterRoles.Endpoint;
import workbook.kit.spi.JobRequest;
import workbook.kit.storage.MemoryStorage;
import workbook.testkit.Await;

/** Runs jobs over TCP on a worker whose {@link ExecutorFactory} the test supplies. */
@Timeout(120)
class WorkerExecutorTest {
    private static final Duration TIMEOUT = Duration.ofHours(1);

    private final ClusterNode master = startNode("master");
    private final ClusterNode worker = startNode("worker");

    @TempDir
    Path directory;

    private Path input;

    @BeforeEach
    void startMaster() throws IOException {
        input = Files.writeString(directory.resolve("input.txt"), "to be or not to be");
        MasterSettings settings = new MasterSettings(master.getAddress(), 1, TIMEOUT, TIMEOUT);
        master.getSystem()
                .actorOf(
                        ClusterComponentFactory.createMasterProps(settings, Optional.empty(), _ -> {}),
                        ClusterProtocol.MASTER);
    }

    @AfterEach
    void closeNodes() {
        worker.close();
        master.close();
    }

    /** An actor's ref retains its {@code Props}, and a child's ref retains its parent's. */
    @Test
    void theWorkerRetainsNoExecutorOfAnEarlierJob() throws Exception {
        List<WeakReference<Props>> executorProps = new CopyOnWriteArrayList<>();
        startWorker(spec -> {
            Props props = ClusterComponentFactory.createExecutorFactory(worker.getHost())
                    .createExecutorProps(spec);
            executorProps.add(new WeakReference<>(props));
            return props;
        });

        for (int jobIndex = 0; jobIndex < 3; jobIndex++) {
            runJob(directory.resolve("output-" + jobIndex));
        }

        assertThat(executorProps).hasSize(3);
        Await.waitUntil("the executors of the first two jobs are garbage-collected", () -> {
            System.gc();
            return executorProps.stream().limit(2).allMatch(props -> props.refersTo(null));
        });
    }

    @ParameterizedTest
    @MethodSource("createMapFailures")
    void aFailureInMapNamesTheWorkerCauseAndInputAndIsLogged(Throwable failure) {
        MapReduce functions = mock(MapReduce.class);
        doThrow(failure).when(functions).map(any(), any());
        Map<String, Throwable> loggedErrors = new ConcurrentHashMap<>();
        startWorker(spec -> ExecutorBackend.createProps(
                spec,
                worker.getHost(),
                new TaskBody(functions),
                Optional.empty(),
                TransferSettings.DEFAULT,
                loggedErrors::put));

        assertThatThrownBy(() -> runJob(directory.resolve("output")))
                .isInstanceOf(RunFailedException.class)
                .hasMessage(
                        "the job failed: job1.s0.t0 failed: worker %s: %s: %s (input: %s)",
                        worker.getAddress(), failure.getClass().getSimpleName(), failure.getMessage(), input);
        assertThat(loggedErrors).hasSize(4).containsKey("job1.s0.t0.a0 failed");
        assertThat(loggedErrors.values()).allMatch(failure.getClass()::isInstance);
    }

    static Stream<Throwable> createMapFailures() {
        return Stream.of(new IllegalStateException("bug in map"), new OutOfMemoryError("Java heap space"));
    }

    private void startWorker(ExecutorFactory executors) {
        WorkerSettings settings = new WorkerSettings(
                new WorkerId(worker.getAddress(), 1),
                master.getAddress(),
                ClusterTestData.WORKER_RESOURCES,
                ClusterTestData.HEARTBEAT_INTERVAL);
        Props props = ClusterComponentFactory.createWorkerProps(
                settings, executors, worker.getHost().random("retries"), _ -> {});
        worker.getSystem().actorOf(props, ClusterProtocol.WORKER);
    }

    private void runJob(Path output) throws IOException, InterruptedException {
        DiskJobFiles job = DiskJobFiles.planJob(new JobRequest("word-count", List.of(input), output, 2, 1024, UTF_8));
        try (ClusterNode driver = startNode("driver")) {
            DriverProcess.run(driver, List.of(master.getAddress()), 1, job, _ -> {});
        }
    }

    private static ClusterNode startNode(String name) {
        return ClusterNode.start(
                name, new Endpoint("127.0.0.1", Optional.empty(), Optional.empty()), 0, new MemoryStorage());
    }
}
