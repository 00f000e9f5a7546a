package workbook.cluster.internal.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import workbook.cluster.internal.code.ApplicationCode;
import workbook.cluster.internal.code.ArchiveClassLoader;
import workbook.cluster.internal.code.CodeAccess;
import workbook.cluster.internal.code.TokenCodeAccess;
import workbook.cluster.internal.driver.Driver;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.submit.ApplicationProgressReporter;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.kit.net.Address;
import workbook.kit.net.JoinToken;
import workbook.kit.spi.Application;
import workbook.kit.spi.ApplicationRunner;
import workbook.kit.spi.ClusterRoles.Endpoint;
import workbook.kit.spi.CommandContext;
import workbook.kit.storage.DirectoryStorage;
import workbook.rdd.internal.DiskApplicationFiles;
import workbook.rdd.spi.ApplicationEnvironment;
import workbook.rdd.spi.RddBackend;

/** Implements {@code run} and {@code submit} for a source file. Thread-safe. */
public final class RddApplicationRunner implements ApplicationRunner {
    @Override
    public void runOnMachines(Application application, CommandContext invocation)
            throws IOException, InterruptedException {
        ProgressConsole console = createConsole(application);
        try (var backend = ClusterComponentFactory.createLocalBackend(
                        application.classLoader(), invocation.tempDirectory(), createReporter(console));
                console) {
            invokeMain(application, backend);
        }
    }

    @Override
    public void runOnCluster(Application application, CommandContext invocation)
            throws IOException, InterruptedException {
        CodeAccess access = new TokenCodeAccess(JoinToken.generateToken());
        try (LoopbackCluster cluster = new LoopbackCluster(invocation.tempDirectory())) {
            Address master = cluster.startMasterAndWorkers(Optional.of(access));
            runDriver(cluster.startDriverNode(), List.of(master), application, access);
        }
    }

    @Override
    public void submitApplication(
            List<Address> masters,
            Application application,
            String codeToken,
            Endpoint endpoint,
            CommandContext invocation)
            throws IOException, InterruptedException {
        DirectoryStorage storage =
                new DirectoryStorage(invocation.tempDirectory().resolve(Driver.NAME));
        try (ClusterNode node = ClusterNode.start(Driver.NAME, endpoint, 0, storage)) {
            runDriver(node, masters, application, new TokenCodeAccess(codeToken));
        }
    }

    private static void runDriver(ClusterNode node, List<Address> masters, Application application, CodeAccess access)
            throws IOException, InterruptedException {
        byte[] archive = ArchiveClassLoader.createArchive(application.classFiles());
        ApplicationCode code = new ApplicationCode(application.name(), application.classLoader(), archive, access);
        ProgressConsole console = createConsole(application);
        try (var backend = DriverProcess.startApplication(node, masters, 1, code, createReporter(console));
                console) {
            invokeMain(application, backend);
        }
    }

    private static ProgressConsole createConsole(Application application) {
        return new ProgressConsole(application.progressOutput(), application.interactive());
    }

    private static Consumer<DriverEvent> createReporter(ProgressConsole console) {
        return new ApplicationProgressReporter(
                worker -> worker.address().toString(), console::printLine, console::setStatus);
    }

    private static void invokeMain(Application application, RddBackend backend) throws InterruptedException {
        new ApplicationEnvironment(backend, new DiskApplicationFiles(Path.of(""))).callMain(() -> {
            application.mainMethod().invoke();
            return backend;
        });
    }
}
