package workbook.cluster.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.kit.process.ChildProcess;
import workbook.testkit.Seeds;

/**
 * Runs a 100 MB job on real processes that are killed, paused and restarted. It takes minutes and sends signals, so the
 * default build excludes it; run it with {@code -Dtest=MultiProcessSoak}.
 */
class MultiProcessSoak {
    private static final int RUN_COUNT = Integer.getInteger("runs", 20);
    private static final long INPUT_BYTES = 100_000_000;
    private static final int WORKER_COUNT = 3;
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    private record FaultAction(String name, Executable action) {}

    private final Random random = new Random(Seeds.getFirstSeed());
    private final List<ChildProcess> workers = new ArrayList<>();

    @TempDir
    Path tempDirectory;

    private Path input;
    private ProcessCluster cluster;
    private ChildProcess master;

    @BeforeEach
    void startCluster() throws IOException, InterruptedException {
        input = tempDirectory.resolve("input.txt");
        writeWords();
        cluster = new ProcessCluster(tempDirectory);
        master = cluster.startMaster();
        for (int i = 0; i < WORKER_COUNT; i++) {
            workers.add(cluster.startWorker());
        }
    }

    @AfterEach
    void killAllProcesses() {
        cluster.close();
    }

    @Test
    void producesExactCountsAndReleasesTheCoresOfAKilledDriver() throws Throwable {
        Map<String, Long> expected = ReferenceWordCount.countWords(input);
        for (int run = 1; run <= RUN_COUNT; run++) {
            Path output = tempDirectory.resolve("output-" + run);
            List<String> lines = new CopyOnWriteArrayList<>();
            ChildProcess submit = submitAndAwaitProgress(output, lines);

            List<String> faults = injectAndClearFaults(output);

            assertThat(submit.onExit().get(TIMEOUT.toSeconds(), TimeUnit.SECONDS))
                    .as("run %d: %s%n%s", run, faults, String.join("\n", lines))
                    .isZero();
            assertThat(ReferenceWordCount.readOutputCounts(output))
                    .as("run %d", run)
                    .isEqualTo(expected);
            long lost = lines.stream().filter(line -> line.contains("Lost the")).count();
            System.out.printf("Run %2d: exact; executors lost: %d; %s%n", run, lost, String.join(", ", faults));
        }

        ChildProcess submit = submitAndAwaitProgress(tempDirectory.resolve("abandoned"), new CopyOnWriteArrayList<>());
        assertThat(cluster.fetchState().path("coresused").asInt()).isPositive();
        submit.kill();
        awaitIdleCluster();
        assertThat(tempDirectory.toFile().list()).noneMatch(name -> name.equals("abandoned") || name.startsWith("."));
        System.out.println("The submit process was killed during a job, and its cores were released");
    }

    private ChildProcess submitAndAwaitProgress(Path output, List<String> lines)
            throws IOException, InterruptedException {
        awaitIdleCluster();
        ChildProcess submit = cluster.submitJob(input, output, lines::add);
        for (int line = random.nextInt(3); line >= 0; line--) {
            submit.awaitLine("(Stage 0|Got an executor)");
        }
        return submit;
    }

    /** Injects the faults in a random order, and then clears them in another random order. */
    private List<String> injectAndClearFaults(Path output) throws Throwable {
        Collections.shuffle(workers, random);
        ChildProcess killed = workers.remove(0);
        ChildProcess paused = workers.get(0);
        List<String> actionNames = new ArrayList<>(runInRandomOrder(
                Duration.ofMillis(150),
                new FaultAction("worker killed", killed::kill),
                new FaultAction("master killed", master::kill),
                new FaultAction("worker paused", () -> ProcessCluster.sendSignal(paused, "STOP"))));
        assertThat(output)
                .as("The job must still be running after the last fault")
                .doesNotExist();
        actionNames.addAll(runInRandomOrder(
                Duration.ofSeconds(5),
                new FaultAction("worker restarted", () -> workers.add(cluster.startWorker())),
                new FaultAction("master restarted", () -> master = cluster.startMaster()),
                new FaultAction("worker resumed", () -> ProcessCluster.sendSignal(paused, "CONT"))));
        return actionNames;
    }

    private List<String> runInRandomOrder(Duration maxDelay, FaultAction... actions) throws Throwable {
        List<FaultAction> steps = new ArrayList<>(List.of(actions));
        Collections.shuffle(steps, random);
        List<String> completedNames = new ArrayList<>();
        for (FaultAction step : steps) {
            // The sleep randomizes the time of the fault; it does not wait for a condition.
            Thread.sleep(random.nextLong(maxDelay.toMillis()));
            step.action().execute();
            completedNames.add(step.name());
        }
        return completedNames;
    }

    private void awaitIdleCluster() {
        await("every worker is alive and no core is used")
                .atMost(TIMEOUT)
                .until(
                        cluster::fetchState,
                        state -> state.path("aliveworkers").asInt() == WORKER_COUNT
                                && state.path("coresused").asInt() == 0
                                && state.path("activeapps").isEmpty());
    }

    /** Writes about 100,000 distinct words, with a distribution that is skewed toward the short ones. */
    private void writeWords() throws IOException {
        try (Writer out = Files.newBufferedWriter(input)) {
            for (long written = 0; written < INPUT_BYTES; ) {
                String word = "word" + Long.toString((long) Math.pow(100_000, random.nextDouble()), 36);
                out.write(word);
                out.write(random.nextInt(12) == 0 ? '\n' : ' ');
                written += word.length() + 1;
            }
        }
    }
}
