package workbook.cluster.internal.process;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.submit.ConsoleProgressReporter;
import workbook.cluster.internal.submit.DiskJobFiles;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.spi.ClusterRoles;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.JobRequest;
import workbook.kit.storage.DirectoryStorage;
import workbook.kit.storage.TempDirectory;

/** Implements the {@code master}, {@code worker} and {@code submit} commands. Thread-safe. */
public final class StandaloneCluster implements ClusterRoles {
    @Override
    public void runMaster(MasterOptions options, Endpoint endpoint, CommandContext invocation)
            throws IOException, InterruptedException {
        requireInterval("--sweep", options.sweepInterval());
        requireInterval("--timeout", options.workerTimeout());
        try (AsyncConsoleWriter console = new AsyncConsoleWriter(invocation.out())) {
            new MasterProcess(options, endpoint, console).run();
        }
    }

    @Override
    public void runWorker(WorkerOptions options, Endpoint endpoint, CommandContext invocation)
            throws IOException, InterruptedException {
        requireInterval("--heartbeat", options.heartbeatInterval());
        try (AsyncConsoleWriter console = new AsyncConsoleWriter(invocation.out())) {
            new WorkerProcess(options, endpoint, console).run(options.workDir().orElse(invocation.tempDirectory()));
        }
    }

    @Override
    public void submitJob(List<Address> masters, JobRequest request, Endpoint endpoint, CommandContext invocation)
            throws IOException, InterruptedException {
        DiskJobFiles job = DiskJobFiles.planJob(request);
        try (AsyncConsoleWriter console = new AsyncConsoleWriter(invocation.out());
                TempDirectory workDirectory = TempDirectory.createIn(
                        DirectoryStorage.prepareDirectory(invocation.tempDirectory()), "driver-");
                ClusterNode node = ClusterNode.start(Driver.NAME, endpoint, 0, workDirectory.asStorage())) {
            ConsoleProgressReporter progress =
                    new ConsoleProgressReporter(worker -> worker.address().toString(), console::logLine);
            DriverProcess.run(node, masters, 1, job, progress);
            console.logLine("The output is in " + request.output());
        }
    }

    private static void requireInterval(String option, Duration interval) {
        if (interval.compareTo(Duration.ofMillis(10)) < 0 || interval.compareTo(Duration.ofDays(1)) > 0) {
            throw new InvalidInputException(option + " must be from 10 milliseconds to 24 hours");
        }
    }
}
