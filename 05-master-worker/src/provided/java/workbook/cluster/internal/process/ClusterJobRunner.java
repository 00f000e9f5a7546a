package workbook.cluster.internal.process;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import workbook.cluster.internal.submit.DiskJobFiles;
import workbook.kit.net.Address;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.JobRequest;
import workbook.kit.spi.JobRunner;

/** Runs a built-in job on a {@link LoopbackCluster}. */
public final class ClusterJobRunner implements JobRunner {
    @Override
    public String getName() {
        return "cluster";
    }

    @Override
    public void run(JobRequest request, CommandContext invocation) throws IOException, InterruptedException {
        DiskJobFiles job = DiskJobFiles.planJob(request);
        try (LoopbackCluster cluster = new LoopbackCluster(invocation.tempDirectory())) {
            Address master = cluster.startMasterAndWorkers(Optional.empty());
            DriverProcess.run(cluster.startDriverNode(), List.of(master), 1, job, event -> {});
        }
    }
}
