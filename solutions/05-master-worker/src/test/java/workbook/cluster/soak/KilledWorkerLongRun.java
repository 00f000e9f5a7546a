package workbook.cluster.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.process.ChildProcess;
import workbook.testkit.WorkbookRoot;

/**
 * Submits PageRank to real processes, and kills one worker as {@code kill -9} does, in a different stage each time.
 * {@code -Druns=N} sets the number of submissions.
 */
class KilledWorkerLongRun {
    private static final int RUN_COUNT = Integer.getInteger("runs", 5);
    private static final int ITERATION_COUNT = 6;
    private static final int PAGE_COUNT = 10_000;
    private static final Path PROGRAM = WorkbookRoot.findDirectory().resolve("05-master-worker/examples/PageRank.java");

    @TempDir
    Path directory;

    @Test
    void everyRunWritesTheOutputOfARunInOneProcess() throws Exception {
        Random random = new Random(1);
        Files.write(
                directory.resolve("links"),
                Stream.generate(() -> random.nextInt(PAGE_COUNT) + " " + random.nextInt(PAGE_COUNT))
                        .limit(20 * PAGE_COUNT)
                        .toList());
        try (ProcessCluster cluster = new ProcessCluster(directory)) {
            assertThat(cluster.runProgram(PROGRAM, createArguments("expected"), _ -> {})
                            .onExit()
                            .get())
                    .isZero();
            cluster.startMaster();
            ChildProcess survivor = startWorker(cluster);
            for (int run = 0; run < RUN_COUNT; run++) {
                ChildProcess victim = survivor;
                survivor = startWorker(cluster);
                List<String> lines = new CopyOnWriteArrayList<>();
                ChildProcess submit = cluster.submitProgram(PROGRAM, createArguments("run-" + run), lines::add);
                submit.awaitLine("stage (" + run % (ITERATION_COUNT - 1) + "): ");
                victim.kill();

                assertThat(submit.onExit().get()).as("%s", lines).isZero();
                assertThat(readLines("run-" + run)).isEqualTo(readLines("expected"));
                assertThat(lines).anyMatch(line -> line.contains("Lost the executor"));
            }
        }
    }

    private static ChildProcess startWorker(ProcessCluster cluster) throws IOException, InterruptedException {
        ChildProcess worker = cluster.startCodeWorker();
        worker.awaitLine("(Joined) the master");
        return worker;
    }

    private List<String> createArguments(String output) {
        return List.of(
                directory.resolve("links").toString(),
                String.valueOf(ITERATION_COUNT),
                directory.resolve(output).toString());
    }

    private List<String> readLines(String output) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(directory.resolve(output))) {
            for (Path file : files.sorted().toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }
}
