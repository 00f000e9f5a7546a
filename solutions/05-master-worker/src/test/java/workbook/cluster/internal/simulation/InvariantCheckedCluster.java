package workbook.cluster.internal.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import workbook.actors.api.ActorEngine;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.fixtures.MembershipInvariants;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.Simulation;

/** A simulated cluster that runs one job and checks every invariant. Create one per simulation. */
final class InvariantCheckedCluster implements ClusterListener {
    static final String DRIVER = "driver";

    /** Uses 48-byte chunks, so that a small input fills the fetch window. */
    static final SimulatedCluster.TimingSettings TIMING = new SimulatedCluster.TimingSettings(
            ofSeconds(2),
            ofSeconds(2),
            ofSeconds(8),
            new TransferSettings(
                    48, 3, TransferSettings.DEFAULT.retryInterval(), TransferSettings.DEFAULT.maxRetries()));

    /** An application's tasks also fetch their closures, which would need hundreds of the small chunks. */
    static final SimulatedCluster.TimingSettings APPLICATION_TIMING = new SimulatedCluster.TimingSettings(
            TIMING.heartbeatInterval(), TIMING.sweepInterval(), TIMING.timeout(), TransferSettings.DEFAULT);

    static final ActorEngine ENGINE = ActorEngine.forName(ActorEngine.WORKBOOK);

    private static final InvariantDescription TERMINATION_RULE = new InvariantDescription(
            "After the faults stop, the job terminates.", "which node is waiting, and for which message?");
    private static final Duration JOB_TIMEOUT = ofMinutes(1);
    private static final Duration CLEANUP_TIMEOUT = ofSeconds(30);

    final SimulatedCluster nodes;
    final List<DriverEvent> events = new ArrayList<>();
    private final Simulation sim;
    private final NoResourceLeakInvariant leakInvariant;

    InvariantCheckedCluster(Simulation sim) {
        this(sim, TIMING);
    }

    InvariantCheckedCluster(Simulation sim, SimulatedCluster.TimingSettings timing) {
        this.sim = sim;
        this.nodes = new SimulatedCluster(sim, ENGINE, timing);
        this.leakInvariant = new NoResourceLeakInvariant(sim);
        nodes.addListener(this);
        nodes.addListener(leakInvariant);
        nodes.addListener(new MembershipListener(
                new MembershipInvariants(sim, SimulatedCluster.MASTER, timing.sweepInterval(), timing.timeout())));
        nodes.addListener(new NoInvalidEventInvariant(sim));
        nodes.addListener(new SingleOutputInvariant(sim));
        nodes.addListener(new FailureAttributionInvariant(sim));
    }

    /** Adds a worker with a slow disk, so that faults occur while the job is running. */
    void addWorker(int cores) {
        nodes.addWorker(new Resources(cores, 1024)).setIoLatency(ofMillis(20), ofMillis(600));
    }

    /** Submits {@code generatedJob}, and returns when the master has replied. */
    SimulatedJob submitJob(GeneratedJob generatedJob, int minExecutors) {
        nodes.addListener(new ExactCountsInvariant(sim, generatedJob));
        SimulatedJob job = nodes.submitJob(generatedJob.job(), minExecutors);
        waitUntil("the master has not replied", job::isAccepted);
        return job;
    }

    void waitUntil(String failureMessage, BooleanSupplier condition) {
        sim.assertWithin(JOB_TIMEOUT, TERMINATION_RULE, condition, () -> failureMessage);
    }

    void assertJobEnds(SimulatedJob job) {
        sim.assertRecoversWithin(JOB_TIMEOUT, TERMINATION_RULE, job::isFinished, () -> "driver has not finished");
        assertNoResourceLeak();
    }

    void assertNoResourceLeak() {
        leakInvariant.assertNoLeakWithin(CLEANUP_TIMEOUT);
    }

    <E extends DriverEvent> List<E> getEvents(Class<E> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    @Override
    public void onDriverEvent(DriverEvent event) {
        events.add(event);
    }
}
