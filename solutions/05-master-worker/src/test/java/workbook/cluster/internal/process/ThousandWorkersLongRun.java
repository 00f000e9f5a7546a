package workbook.cluster.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.Props;
import workbook.cluster.api.protocol.ClusterProtocol;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.worker.WorkerSettings;
import workbook.kit.host.Host;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.kit.process.ChildProcess;
import workbook.kit.spi.ClusterRoles;
import workbook.kit.threads.NamedThreadFactory;

/**
 * Keeps 1,000 workers in this JVM registered for five minutes, over TCP, with a master process at its default settings.
 * It is too slow for the default build; run it with {@code -Dtest=ThousandWorkersLongRun}.
 */
class ThousandWorkersLongRun {
    private static final int WORKER_COUNT = Integer.getInteger("workers", 1000);
    private static final int DURATION_SECONDS = Integer.getInteger("seconds", 300);
    private static final int SECONDS_PER_SAMPLE = 30;
    private static final long ALLOWED_GROWTH_KIB = 1024;
    private static final String HEAP_LINE_PREFIX = "Master's heap after a collection, in KiB: ";

    @Test
    void keepsAllWorkersRegisteredWithStableMasterHeap() throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process master = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), InstrumentedMasterMain.class.getName())
                .redirectErrorStream(true)
                .start();
        try (ChildProcess output = new ChildProcess("master", master, _ -> {});
                RealHost host = RealHost.builder("workers").start()) {
            startWorkers(host, Address.parse(output.awaitLine("listening on (\\S+)")));
            List<Long> heapSamplesKiB = new ArrayList<>();
            int registrationCount = 0;
            while (heapSamplesKiB.size() < DURATION_SECONDS / SECONDS_PER_SAMPLE + 1) {
                String line = output.awaitLine("(.*)");
                assertThat(line).doesNotContain("is removed");
                if (line.contains(" joined with ")) {
                    registrationCount++;
                } else {
                    System.out.println(line);
                }
                if (line.startsWith(HEAP_LINE_PREFIX)) {
                    assertThat(registrationCount).isEqualTo(WORKER_COUNT);
                    heapSamplesKiB.add(Long.parseLong(line.substring(HEAP_LINE_PREFIX.length())));
                }
            }
            master.info()
                    .totalCpuDuration()
                    .ifPresent(cpu -> System.out.println("Master's CPU time, in ms: " + cpu.toMillis()));
            assertThat(heapSamplesKiB.get(heapSamplesKiB.size() - 1) - heapSamplesKiB.get(0))
                    .isLessThan(ALLOWED_GROWTH_KIB);
        }
    }

    /** The workers share threads, but each has its own actor system and connection. They accept no connections. */
    private static void startWorkers(Host host, Address master) {
        ActorEngine engine = ActorEngine.forName(ActorEngine.WORKBOOK);
        for (int n = 0; n < WORKER_COUNT; n++) {
            WorkerSettings settings = new WorkerSettings(
                    ClusterTestData.createWorkerId("host-" + n),
                    master,
                    ClusterTestData.WORKER_RESOURCES,
                    ClusterTestData.HEARTBEAT_INTERVAL);
            Props worker = ClusterComponentFactory.createWorkerProps(
                    settings, ClusterTestData::createIdleExecutorProps, host.random("retries"), event -> {});
            engine.start(host, ClusterComponentFactory.createSystemSettings()).actorOf(worker, ClusterProtocol.WORKER);
        }
    }

    /** Runs the {@code master} command and periodically prints its heap usage. */
    static final class InstrumentedMasterMain {
        private InstrumentedMasterMain() {}

        public static void main(String[] arguments) throws IOException, InterruptedException {
            Future<?> _ =
                    ProcessHandle.current().parent().orElseThrow().onExit().thenRun(() -> System.exit(1));
            PrintWriter out = new PrintWriter(System.out, true, UTF_8);
            Runnable printHeapUsage = () -> {
                ManagementFactory.getMemoryMXBean().gc();
                out.println(HEAP_LINE_PREFIX
                        + ManagementFactory.getMemoryMXBean()
                                        .getHeapMemoryUsage()
                                        .getUsed()
                                / 1024);
            };
            Future<?> samplingTask = Executors.newSingleThreadScheduledExecutor(new NamedThreadFactory("heap-sampler"))
                    .scheduleWithFixedDelay(printHeapUsage, SECONDS_PER_SAMPLE, SECONDS_PER_SAMPLE, TimeUnit.SECONDS);
            try (AsyncConsoleWriter console = new AsyncConsoleWriter(out)) {
                var options = new ClusterRoles.MasterOptions(
                        0, 0, Optional.empty(), ClusterTestData.SWEEP_INTERVAL, ClusterTestData.WORKER_TIMEOUT);
                var endpoint = new ClusterRoles.Endpoint("127.0.0.1", Optional.empty(), Optional.empty());
                new MasterProcess(options, endpoint, console).run();
            } finally {
                samplingTask.cancel(false);
            }
        }
    }
}
