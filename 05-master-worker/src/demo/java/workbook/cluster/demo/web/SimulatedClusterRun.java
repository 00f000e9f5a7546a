package workbook.cluster.demo.web;

import static java.time.Duration.ofMillis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import workbook.actors.api.ActorEngine;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.simulation.ClusterListener;
import workbook.cluster.internal.simulation.SimulatedCluster;
import workbook.cluster.internal.web.ClusterTraceRecorder;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.sim.Fault;
import workbook.kit.sim.Frame;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceKeys;
import workbook.kit.visualization.Control;
import workbook.kit.visualization.SimulatedRun;

/** Runs the visualization in the simulator, with latencies long enough to watch. Not thread-safe. */
final class SimulatedClusterRun extends SimulatedRun implements ClusterController {
    private static final int MAX_WORKERS = 100;
    private static final Duration MAX_LATENCY = ofMillis(400);

    private final ClusterTraceRecorder recorder = new ClusterTraceRecorder(sim::getTrace);
    private final ClusterTraceListener clusterListener = new ClusterTraceListener(recorder, Address::host);
    private final ActorEngine engine = ActorEngine.forName(ActorEngine.WORKBOOK);
    private final SimulatedCluster cluster = new SimulatedCluster(
            sim,
            engine,
            new SimulatedCluster.TimingSettings(HEARTBEAT_INTERVAL, SWEEP_INTERVAL, WORKER_TIMEOUT, TRANSFER_SETTINGS));
    private final Optional<TutorialCluster> tutorial;
    private final Supplier<TopWordsJob> jobFactory;
    private final Optional<WordJoinJob> joinJob;
    private final Set<String> framesInFlight = new HashSet<>();
    private BooleanSupplier isJobFinished = () -> true;
    private Consumer<DriverEvent> onDriverEvent = event -> {};
    private int workerCount;
    private int driverCount;

    /** Each job is {@code joinJob} if it is present, and otherwise one from {@code jobFactory}. */
    SimulatedClusterRun(
            MasterImplementation master,
            int initialWorkerCount,
            Supplier<TopWordsJob> jobFactory,
            Optional<WordJoinJob> joinJob,
            long seed,
            Consumer<TraceEvent> traceListener) {
        super(seed, event -> {
            if (isDisplayedEvent(event)) {
                traceListener.accept(event);
            }
        });
        this.jobFactory = jobFactory;
        this.joinJob = joinJob;
        this.tutorial = master == MasterImplementation.TUTORIAL
                ? Optional.of(new TutorialCluster(sim, engine, recorder))
                : Optional.empty();
        sim.setLatency(ofMillis(300), MAX_LATENCY);
        sim.addFrameListener(this::trackFrame);
        cluster.addListener(clusterListener);
        cluster.addListener(new ClusterListener() {
            @Override
            public void onDriverEvent(DriverEvent event) {
                onDriverEvent.accept(event);
            }
        });
        switch (master) {
            case PERSISTENT -> cluster.startPersistentMaster();
            case IN_MEMORY -> cluster.startMaster();
            case TUTORIAL -> tutorial.orElseThrow().start(initialWorkerCount);
        }
        if (tutorial.isEmpty()) {
            IntStream.range(0, initialWorkerCount).forEach(_ -> addWorker());
            submitJob();
        } else {
            workerCount = initialWorkerCount;
        }
    }

    /** Omits actor-level events, which repeat the same information at ten times the volume. */
    private static boolean isDisplayedEvent(TraceEvent event) {
        return Stream.of(ClusterTraceRecorder.TOPIC_KEY, TraceKeys.FRAME, TraceKeys.FAULT)
                .anyMatch(event.details()::containsKey);
    }

    @Override
    public List<Control> getControls() {
        List<Control> controls = new ArrayList<>(ClusterController.createControls(this));
        controls.removeIf(control -> tutorial.isPresent() && control.verb().equals("submit"));
        controls.add(new Control("deliver", "Deliver next", Control.Target.MESSAGE, this::deliverFrame));
        return controls;
    }

    @Override
    public boolean hasNode(String node) {
        return sim.getNodes().stream().anyMatch(simNode -> simNode.getName().equals(node));
    }

    @Override
    public void addWorker() {
        if (workerCount == MAX_WORKERS) {
            throw new InvalidInputException("The visualization supports at most " + MAX_WORKERS + " workers.");
        }
        workerCount++;
        tutorial.ifPresentOrElse(
                tutorialCluster -> tutorialCluster.addWorker(workerCount, Duration.ZERO),
                () -> cluster.addWorker(WORKER_RESOURCES).setIoLatency(ofMillis(250), ofMillis(750)));
    }

    @Override
    public boolean isJobRunning() {
        return !isJobFinished.getAsBoolean()
                && sim.getNode(Driver.formatNodeName(driverCount)).isUp();
    }

    @Override
    public void submitJob() {
        if (joinJob.isPresent()) {
            // The join's driver starts even if its input is invalid, so count it first.
            clusterListener.onDriverStarted(Driver.formatNodeName(++driverCount));
            isJobFinished = joinJob.get().submitTo(cluster, clusterListener)::isDone;
        } else {
            TopWordsJob job = jobFactory.get();
            onDriverEvent = event -> job.onDriverEvent(event, clusterListener);
            clusterListener.onDriverStarted(Driver.formatNodeName(++driverCount));
            isJobFinished = cluster.submitJob(job.files(), 1)::isFinished;
        }
    }

    @Override
    public void injectFault(Fault fault) {
        if (fault.kind() == Fault.Kind.CRASH && fault.node().startsWith(Driver.NAME)) {
            // A node that has exited does not restart when its crash fault is cleared.
            sim.getNode(fault.node()).exit();
        }
        injectIfInactive(fault);
    }

    @Override
    public void injectMessageLoss() {
        injectIfInactive(Fault.ofLoss(Fault.ANY, Fault.ANY, LOSS_PERCENT));
    }

    @Override
    public void restartMaster() {
        sim.injectFault(Fault.ofRestart(SimulatedCluster.MASTER));
    }

    @Override
    public void clearFaults(String node) {
        sim.clearFaults(node);
    }

    @Override
    public void clearAllFaults() {
        sim.clearFaults();
    }

    private void injectIfInactive(Fault fault) {
        if (!sim.getActiveFaults().contains(fault)) {
            sim.injectFault(fault);
        }
    }

    private void deliverFrame(String frame) {
        if (findPendingFrame(frame).isEmpty() && !framesInFlight.contains(frame)) {
            throw new InvalidInputException("That message has already arrived, but its node is paused.");
        }
        // A frame on a new connection is pending only after the connection is established.
        sim.runUntil(() -> findPendingFrame(frame).isPresent(), MAX_LATENCY);
        findPendingFrame(frame).map(Frame::getId).ifPresent(sim::deliverFrameNext);
    }

    private Optional<Frame> findPendingFrame(String frame) {
        return sim.getPendingFrames().stream()
                .filter(pendingFrame -> formatFrameId(pendingFrame).equals(frame))
                .findFirst();
    }

    private void trackFrame(Frame.Stage stage, Frame frame) {
        if (stage == Frame.Stage.SENT) {
            framesInFlight.add(formatFrameId(frame));
        } else {
            framesInFlight.remove(formatFrameId(frame));
        }
    }

    private static String formatFrameId(Frame frame) {
        return Long.toString(frame.getId());
    }
}
