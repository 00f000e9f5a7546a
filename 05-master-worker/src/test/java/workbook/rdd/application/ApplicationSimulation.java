package workbook.rdd.application;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import workbook.actors.api.ActorEngine;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.internal.driver.ClusterRddBackend;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.simulation.ClusterListener;
import workbook.cluster.internal.simulation.SimulatedCluster;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.kit.sim.Fault;
import workbook.kit.sim.FaultProfile;
import workbook.kit.sim.Simulation;
import workbook.rdd.internal.InMemoryApplicationFiles;
import workbook.rdd.spi.ApplicationEnvironment;
import workbook.rdd.spi.Derivation;
import workbook.rdd.spi.Rdd;
import workbook.rdd.spi.RddBackend;

/** Runs {@link ClickSessions} once on a simulated cluster, with its files in memory. Not thread-safe. */
final class ApplicationSimulation implements ClusterListener {
    private static final int WORKER_COUNT = 3;
    private static final int INPUT_FILE_COUNT = 3;

    private final Simulation sim;
    private final SimulatedCluster cluster;
    private final InMemoryApplicationFiles files = new InMemoryApplicationFiles();
    private int actionCount;
    private int crashingAction;
    private int driverRecordCount;

    ApplicationSimulation(Simulation sim) {
        this.sim = sim;
        this.cluster = new SimulatedCluster(
                sim,
                ActorEngine.forName(ActorEngine.WORKBOOK),
                new SimulatedCluster.TimingSettings(
                        ofSeconds(2), ofSeconds(2), ofSeconds(8), TransferSettings.DEFAULT));
        cluster.addListener(this);
        cluster.startMaster();
        for (int index = 0; index < WORKER_COUNT; index++) {
            cluster.addWorker(new Resources(1, 1024)).setIoLatency(ofMillis(5), ofMillis(150));
        }
    }

    /** Restarts every worker when the given action, counted from 1, starts to read a shuffle. */
    void restartWorkersDuringAction(int actionNumber) {
        crashingAction = actionNumber;
    }

    /** Faults of the network and of processes. A full disk or a long partition could use up a task's retries. */
    void injectRandomFaults() {
        sim.injectShrinkableFaults(FaultProfile.ofWindow(ofSeconds(6))
                .withMaxFaults(4)
                .withMaxDuration(ofSeconds(12))
                .withFaults(
                        Set.of(Fault.Kind.DUPLICATION, Fault.Kind.REORDERING, Fault.Kind.PAUSE, Fault.Kind.CRASH),
                        cluster.getWorkerNames()));
    }

    @Override
    public void onDriverEvent(DriverEvent event) {
        if (event instanceof DriverEvent.AttemptLaunching launch
                && actionCount == crashingAction
                && launch.attempt().task().stage().index() > 0) {
            crashingAction = 0;
            cluster.getWorkerNames().forEach(worker -> sim.injectFault(Fault.ofRestart(worker)));
        }
    }

    void runApplication(List<String> clicks) {
        for (int index = 0; index < INPUT_FILE_COUNT; index++) {
            List<String> lines = clicks.subList(
                    index * clicks.size() / INPUT_FILE_COUNT, (index + 1) * clicks.size() / INPUT_FILE_COUNT);
            files.putText("input/" + index + ".csv", String.join("\n", lines));
        }
        try (ClusterRddBackend backend = cluster.startApplication(WORKER_COUNT)) {
            new ApplicationEnvironment(new ObservedBackend(backend), files).callMain(() -> {
                ClickSessions.main(new String[] {"input", "output"});
                return null;
            });
        }
    }

    /** Returns the lines of the part files in {@code output/name}, in the order of the files. */
    List<String> readOutput(String name) {
        assertThat(files.exists("output/" + name + "/_SUCCESS"))
                .as("The application calls saveAsTextFile with OUTPUT/%s", name)
                .isTrue();
        return files.readLines("output/" + name);
    }

    /** Returns the number of records that actions returned, apart from saved lines and the sample of a sort. */
    int getDriverRecordCount() {
        return driverRecordCount;
    }

    int getActionCount() {
        return actionCount;
    }

    private final class ObservedBackend implements RddBackend {
        private final RddBackend delegate;

        ObservedBackend(RddBackend delegate) {
            this.delegate = delegate;
        }

        @Override
        public int createId() {
            return delegate.createId();
        }

        @Override
        public <T> void runAction(String action, Rdd<T> rdd, List<Integer> partitions, ResultHandler<T> handler) {
            actionCount++;
            if (action.equals("saveAsTextFile")) {
                assertThat(readsInput(rdd, new HashSet<>()))
                        .as("Rule 22: the output is computed from the input on executors, not passed to parallelize")
                        .isTrue();
            }
            delegate.runAction(action, rdd, partitions, (partition, records) -> {
                List<T> received = new ArrayList<>();
                records.forEachRemaining(received::add);
                if (!action.matches("saveAsTextFile|sortByKey|count")) {
                    driverRecordCount += received.size();
                }
                handler.handlePartition(partition, received.iterator());
            });
        }

        private static boolean readsInput(Rdd<?> rdd, Set<Rdd<?>> visited) {
            return rdd.getDerivation() instanceof Derivation.FromInput
                    || (visited.add(rdd)
                            && rdd.getDerivation().parents().stream().anyMatch(parent -> readsInput(parent, visited)));
        }
    }
}
