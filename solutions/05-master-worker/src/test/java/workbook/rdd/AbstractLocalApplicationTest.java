package workbook.rdd;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.kit.storage.MemoryStorage;
import workbook.rdd.internal.DiskApplicationFiles;
import workbook.rdd.spi.ApplicationEnvironment;

/** Provides a context that runs in this process, with {@code directory} as its working directory. */
abstract class AbstractLocalApplicationTest {
    private static final long TASK_MEMORY_BYTES = 1 << 20;

    @TempDir
    Path directory;

    ApplicationEnvironment environment;
    JavaSparkContext spark;
    private AutoCloseable backend;

    ClassLoader getApplicationClassLoader() {
        return getClass().getClassLoader();
    }

    @BeforeEach
    void startApplication() {
        var localBackend = ClusterComponentFactory.createLocalBackend(
                getApplicationClassLoader(), new MemoryStorage(), TASK_MEMORY_BYTES, _ -> {});
        backend = localBackend;
        environment = new ApplicationEnvironment(localBackend, new DiskApplicationFiles(directory));
        spark = environment.callMain(JavaSparkContext::new);
    }

    @AfterEach
    void stopApplication() throws Exception {
        backend.close();
    }
}
