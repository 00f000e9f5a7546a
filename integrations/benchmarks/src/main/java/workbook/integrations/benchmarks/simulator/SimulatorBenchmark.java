package workbook.integrations.benchmarks.simulator;

import static java.time.Duration.ofSeconds;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import workbook.actors.api.ActorEngine;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.simulation.ClusterListener;
import workbook.cluster.internal.simulation.SimulatedCluster;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.cluster.master.MasterEvent;
import workbook.kit.RunFailedException;
import workbook.kit.sim.Fault;
import workbook.kit.sim.FaultProfile;
import workbook.kit.sim.Simulation;

/** Measures simulated seconds per real second for a master and five workers, with faults and a new seed per call. */
@State(Scope.Benchmark)
@Warmup(iterations = 3, time = 1, timeUnit = TimeUnit.SECONDS)
@Measurement(iterations = 2, time = 1, timeUnit = TimeUnit.SECONDS)
public class SimulatorBenchmark {
    private static final int WORKERS = 5;
    private static final int SECONDS = 60;

    /** The default timing of the {@code master} and {@code worker} commands. */
    private static final SimulatedCluster.TimingSettings TIMING =
            new SimulatedCluster.TimingSettings(ofSeconds(3), ofSeconds(5), ofSeconds(20), TransferSettings.DEFAULT);

    @Param("workbook")
    String implementation = "";

    private final ActorEngine engine = ActorEngine.forName(ActorEngine.WORKBOOK);
    private long seed;

    /** Tracks the workers that the master considers alive. */
    private static final class AliveWorkerTracker implements ClusterListener {
        private final Set<WorkerId> alive = new HashSet<>();

        @Override
        public void onMasterStarted() {
            alive.clear();
        }

        @Override
        public void onMasterEvent(MasterEvent event) {
            if (event instanceof MasterEvent.WorkerRegistered registered) {
                alive.add(registered.worker());
            } else if (event instanceof MasterEvent.WorkerRemoved removed) {
                alive.remove(removed.worker());
            }
        }
    }

    @Benchmark
    @OperationsPerInvocation(SECONDS)
    public void measureHeartbeats() {
        Simulation simulation = Simulation.createUntraced(++seed);
        SimulatedCluster cluster = new SimulatedCluster(simulation, engine, TIMING);
        AliveWorkerTracker tracker = new AliveWorkerTracker();
        cluster.addListener(tracker);
        cluster.startMaster();
        for (int i = 0; i < WORKERS; i++) {
            cluster.addWorker(new Resources(2, 2048));
        }
        simulation.injectShrinkableFaults(FaultProfile.ofWindow(ofSeconds(SECONDS))
                .withFaults(Fault.NETWORK, cluster.getWorkerNames())
                .withFaults(Fault.PROCESS, cluster.getWorkerNames())
                .withFaults(Fault.PROCESS, List.of(SimulatedCluster.MASTER)));
        simulation.runFor(ofSeconds(SECONDS));

        // The verification below adds to the real time, but its simulated time is not counted.
        simulation.clearFaults();
        // Wait for the master to remove any worker that crashed just before the faults were cleared.
        simulation.runFor(TIMING.timeout().plus(TIMING.sweepInterval()));
        if (!simulation.runUntil(() -> tracker.alive.size() == WORKERS, ofSeconds(5 * SECONDS))) {
            throw new RunFailedException(
                    "seed " + seed + ": only " + tracker.alive.size() + " of " + WORKERS + " workers re-registered");
        }
    }
}
