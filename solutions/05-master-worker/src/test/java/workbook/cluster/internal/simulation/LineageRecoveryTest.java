package workbook.cluster.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import workbook.calls.api.JobId;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.driver.DriverSettings;
import workbook.kit.sim.Fault;
import workbook.kit.sim.Simulation;
import workbook.kit.storage.Storage;
import workbook.kit.time.MonotonicTime;
import workbook.rdd.HashPartitioner;
import workbook.rdd.JavaPairRDD;
import workbook.rdd.spi.ActionFailedException;

/** Loses chosen blocks of an application in the simulator, and checks what is computed again. */
class LineageRecoveryTest {
    private static final List<Integer> NUMBERS = IntStream.range(0, 12).boxed().toList();

    private final Simulation sim = Simulation.createUntraced(1);
    private final SimulatedApplication application = new SimulatedApplication(sim);
    private final InvariantCheckedCluster cluster = application.cluster;
    private final JavaPairRDD<Integer, Integer> pairs =
            application.spark.parallelize(NUMBERS, 4).keyBy(number -> number);

    @AfterEach
    void assertNoResourceLeak() {
        sim.clearFaults();
        application.backend.close();
        cluster.assertNoResourceLeak();
    }

    @Test
    void recomputesOnlyTheMapOutputOfALostWorker() {
        JavaPairRDD<Integer, Integer> shuffled = pairs.partitionBy(new HashPartitioner(2));
        shuffled.count();
        String worker = getFirstWorker();
        List<Integer> lostPartitions = getTasksOfFirstStageOn(worker);
        sim.injectFault(Fault.ofCrash(worker));

        assertThat(shuffled.values().collect()).containsExactlyInAnyOrderElementsOf(NUMBERS);
        assertThat(cluster.getEvents(DriverEvent.ActionPlanned.class)
                        .getLast()
                        .stages()
                        .getFirst()
                        .partitions())
                .hasSizeLessThan(4)
                .isEqualTo(lostPartitions);
        assertThat(cluster.getEvents(DriverEvent.AttemptFailed.class)).isEmpty();
    }

    @Test
    void recomputesALostCachedPartitionAndCachesItAgain() throws IOException {
        pairs.cache().count();
        String worker = getFirstWorker();
        sim.injectFault(Fault.ofCrash(worker));

        assertThat(pairs.values().collect()).isEqualTo(NUMBERS);
        assertThat(listCacheFilesExcept(worker)).hasSize(4);
    }

    /** The job's stages are the left side, the right side and the join, and the job holds only the second one. */
    @Test
    void holdsAnAttemptUntilAStageBeforeThePreviousOneIsRecomputed() {
        List<String> crashedWorkers = new ArrayList<>();
        cluster.nodes.addListener(new ClusterListener() {
            @Override
            public void onDriverEvent(DriverEvent event) {
                if (event instanceof DriverEvent.AttemptLaunching launch
                        && launch.attempt().task().stage().index() == 1
                        && crashedWorkers.isEmpty()) {
                    crashedWorkers.add(cluster.nodes.getWorkerNames().stream()
                            .filter(worker -> !worker.equals(getWorkerName(launch))
                                    && !getTasksOfFirstStageOn(worker).isEmpty())
                            .findFirst()
                            .orElseThrow());
                    sim.injectFault(Fault.ofCrash(crashedWorkers.getFirst()).withDelay(Duration.ofNanos(1)));
                }
            }
        });

        assertThat(pairs.join(application.spark.parallelize(NUMBERS, 1).keyBy(number -> number), 1)
                        .count())
                .isEqualTo(NUMBERS.size());
        assertThat(cluster.getEvents(DriverEvent.ActionPlanned.class)).hasSize(1);
        assertThat(cluster.getEvents(DriverEvent.AttemptLaunching.class))
                .filteredOn(launch -> launch.attempt().task().stage().index() == 0)
                .hasSize(4 + getTasksOfFirstStageOn(crashedWorkers.getFirst()).size());
    }

    @Test
    void plansAgainWhenALiveWorkerCannotReadAnEarlierJobsOutput() throws IOException {
        JavaPairRDD<Integer, Integer> shuffled = pairs.partitionBy(new HashPartitioner(2));
        shuffled.count();
        deleteFiles(getFirstWorker());

        assertThat(shuffled.values().collect()).containsExactlyInAnyOrderElementsOf(NUMBERS);
        assertThat(cluster.getEvents(DriverEvent.ActionPlanned.class))
                .map(DriverEvent.ActionPlanned::replanned)
                .containsExactly(false, false, true);
    }

    @Test
    void failsAnActionWhoseFetchesEndFourJobs() throws IOException {
        JavaPairRDD<Integer, Integer> shuffled = pairs.union(pairs).partitionBy(new HashPartitioner(1));
        shuffled.count();
        for (String worker : cluster.nodes.getWorkerNames()) {
            deleteFiles(worker);
        }

        assertThatThrownBy(shuffled::count)
                .isInstanceOf(ActionFailedException.class)
                .hasMessageContainingAll("its retries are used up", "cannot fetch", "NoSuchFileException");
        assertThat(shuffled.count()).isEqualTo(2L * NUMBERS.size());
    }

    /** The time is virtual, so this counts message delays and not the machine's speed. */
    @Test
    void actionsNeverWaitForAPoll() {
        sim.getNodes().forEach(node -> node.setIoLatency(Duration.ZERO, Duration.ofNanos(1_000)));
        sim.setLatency(Duration.ZERO, Duration.ofNanos(1_000));
        MonotonicTime start = sim.now();

        for (int action = 0; action < 10; action++) {
            pairs.reduceByKey(Integer::sum, 8).count();
        }

        assertThat(sim.now().durationSince(start)).isLessThan(DriverSettings.POLL_INTERVAL.dividedBy(4));
    }

    private String getFirstWorker() {
        return getWorkerName(
                cluster.getEvents(DriverEvent.AttemptLaunching.class).getFirst());
    }

    private List<Integer> getTasksOfFirstStageOn(String worker) {
        return cluster.getEvents(DriverEvent.AttemptLaunching.class).stream()
                .filter(launch -> launch.attempt().task().stage().equals(new JobId(1).getStageId(0))
                        && getWorkerName(launch).equals(worker))
                .map(launch -> launch.attempt().task().index())
                .toList();
    }

    private List<String> listCacheFilesExcept(String excludedWorker) throws IOException {
        List<String> files = new ArrayList<>();
        for (String worker : cluster.nodes.getWorkerNames()) {
            if (!worker.equals(excludedWorker)) {
                files.addAll(sim.getNode(worker).getFiles().list());
            }
        }
        return files.stream().filter(file -> file.matches(".*-out-.*-rdd-.*")).toList();
    }

    private void deleteFiles(String worker) throws IOException {
        Storage files = sim.getNode(worker).getFiles();
        for (String file : files.list()) {
            files.delete(file);
        }
    }

    private static String getWorkerName(DriverEvent.AttemptLaunching launch) {
        return launch.executor().worker().address().host();
    }
}
