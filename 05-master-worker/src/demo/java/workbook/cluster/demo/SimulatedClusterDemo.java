package workbook.cluster.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.simulation.ClusterListener;
import workbook.cluster.internal.simulation.SimulatedCluster;
import workbook.cluster.internal.simulation.SimulatedJob;
import workbook.cluster.internal.submit.ConsoleProgressReporter;
import workbook.cluster.internal.submit.DiskJobFiles;
import workbook.cluster.master.MasterEvent;
import workbook.kit.RunFailedException;
import workbook.kit.sim.Fault;
import workbook.kit.sim.Simulation;

/** Runs the scenario of {@link MultiProcessDemo}, with the same actors, in a simulation. Not thread-safe. */
final class SimulatedClusterDemo implements ClusterListener {
    private static final Duration JOB_TIMEOUT = Duration.ofHours(1);

    private final Simulation sim;
    private final TimestampedPrinter printer;
    private final Consumer<DriverEvent> driverListener;

    SimulatedClusterDemo(Simulation sim, PrintWriter out) {
        this.sim = sim;
        this.printer = new TimestampedPrinter(out, sim);
        this.driverListener = new ConsoleProgressReporter(
                        SimulatedClusterDemo::getNodeName, line -> printer.printLine(Driver.NAME, line))
                .andThen(new DemoFaultInjector(this::killWorker, this::pauseWorker));
    }

    void run(Path input, Path output) throws IOException {
        SimulatedCluster cluster = ClusterDemoSettings.startSimulatedCluster(sim, this);
        DiskJobFiles files = ClusterDemoSettings.planWordCount(input, output);
        SimulatedJob job = cluster.submitJob(files, ClusterDemoSettings.WORKER_COUNT);
        if (!sim.runUntil(job::isFinished, JOB_TIMEOUT)) {
            throw new RunFailedException("the simulated job did not finish within an hour of virtual time");
        }
        if (job.getFailure().isPresent()) {
            throw job.getFailure().get();
        }
        sim.runUntilFaultsEnd();
        sim.runFor(ClusterDemoSettings.HEARTBEAT_INTERVAL);
    }

    @Override
    public void onMasterEvent(MasterEvent event) {
        switch (event) {
            case MasterEvent.WorkerRegistered registered -> printMasterEvent(event, registered.worker());
            case MasterEvent.WorkerRemoved removed -> printMasterEvent(event, removed.worker());
            default -> {}
        }
    }

    @Override
    public void onDriverEvent(DriverEvent event) {
        driverListener.accept(event);
    }

    private void killWorker(WorkerId worker) {
        sim.injectFault(Fault.ofCrash(getNodeName(worker)));
        printer.printLine(getNodeName(worker), ClusterDemoSettings.KILLED_MESSAGE);
    }

    private void pauseWorker(WorkerId worker) {
        sim.injectFault(Fault.ofPause(getNodeName(worker)).withDuration(ClusterDemoSettings.PAUSE_DURATION));
        printer.printLine(getNodeName(worker), ClusterDemoSettings.PAUSED_MESSAGE);
    }

    private void printMasterEvent(MasterEvent event, WorkerId worker) {
        printer.printLine("master", event.formatMessage().replace(worker.toString(), getNodeName(worker)));
    }

    private static String getNodeName(WorkerId worker) {
        return worker.address().host();
    }
}
