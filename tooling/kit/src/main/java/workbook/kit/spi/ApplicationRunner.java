package workbook.kit.spi;

import java.io.IOException;
import java.util.List;
import workbook.kit.net.Address;

/** Calls an application's main method on the calling thread, with a backend for its RDD actions. */
public interface ApplicationRunner {
    /** Runs the tasks on threads of this process. */
    void runOnMachines(Application application, CommandContext context) throws IOException, InterruptedException;

    /** Runs the tasks on a cluster that exists for this call. */
    void runOnCluster(Application application, CommandContext context) throws IOException, InterruptedException;

    /** Runs the tasks on those workers of a running cluster that have {@code codeToken}. */
    void submitApplication(
            List<Address> masters,
            Application application,
            String codeToken,
            ClusterRoles.Endpoint endpoint,
            CommandContext context)
            throws IOException, InterruptedException;
}
