package workbook.cluster.internal.code;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import workbook.actors.api.ActorEngine;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.cluster.internal.simulation.ClusterListener;
import workbook.cluster.internal.simulation.SimulatedCluster;
import workbook.cluster.internal.transfer.TransferSettings;
import workbook.kit.InvalidInputException;
import workbook.kit.sim.Simulation;
import workbook.rdd.JavaSparkContext;
import workbook.rdd.internal.InMemoryApplicationFiles;
import workbook.rdd.spi.ApplicationEnvironment;

/** Tests that a worker loads and deserializes only what a holder of its code token has signed. */
class CodeGuardTest {
    private static final CodeAccess VALID_ACCESS = new TokenCodeAccess("the code token");
    private static final CodeAccess OTHER_ACCESS = new TokenCodeAccess("the join token");
    private static final AtomicInteger DESERIALIZATION_COUNT = new AtomicInteger();

    private final SimulatedCluster cluster = new SimulatedCluster(
            Simulation.createUntraced(1),
            ActorEngine.forName(ActorEngine.WORKBOOK),
            new SimulatedCluster.TimingSettings(ofSeconds(1), ofSeconds(1), ofSeconds(10), TransferSettings.DEFAULT));
    private final List<DriverEvent> events = new ArrayList<>();
    private byte[] archive;
    private int archiveLoadCount;

    /** A captured value that counts its deserializations. */
    private static final class CountedValue implements Serializable {
        private static final long serialVersionUID = 1L;

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            DESERIALIZATION_COUNT.incrementAndGet();
        }

        int addOne(int number) {
            return number + 1;
        }
    }

    @BeforeEach
    void startMaster() throws IOException {
        DESERIALIZATION_COUNT.set(0);
        archive = ArchiveClassLoader.createArchive(Map.of());
        cluster.startMaster();
        cluster.addListener(new ClusterListener() {
            @Override
            public void onDriverEvent(DriverEvent event) {
                events.add(event);
            }
        });
    }

    @Test
    void runsTasksOnlyOnTheWorkerWithTheSameToken() {
        addWorker(Optional.empty());
        addWorker(Optional.of(OTHER_ACCESS));
        addWorker(Optional.of(VALID_ACCESS));

        assertThat(runApplication(VALID_ACCESS)).containsExactly(2, 3, 4);

        assertThat(archiveLoadCount).isEqualTo(1);
        assertThat(DESERIALIZATION_COUNT).hasPositiveValue();
        assertThat(events.stream().filter(DriverEvent.AttemptLaunching.class::isInstance))
                .map(event -> ((DriverEvent.AttemptLaunching) event)
                        .executor()
                        .worker()
                        .address()
                        .host())
                .containsOnly("worker-3");
    }

    @Test
    void namesAllowCodeIfNoWorkerHasTheToken() {
        addWorker(Optional.empty());
        addWorker(Optional.of(OTHER_ACCESS));

        assertThatThrownBy(() -> runApplication(VALID_ACCESS))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("--allow-code");

        assertThat(archiveLoadCount).isZero();
        assertThat(DESERIALIZATION_COUNT).hasValue(0);
    }

    @Test
    void loadsNoClassFromADriverWithoutTheTokenThatLaunchesTasksAnyway() {
        addWorker(Optional.of(VALID_ACCESS));

        assertThatThrownBy(() -> runApplication(createPartialAccess((purpose, _) -> purpose.endsWith("executor"))))
                .hasMessageContaining("does not have the code token");

        assertThat(archiveLoadCount).isZero();
        assertThat(DESERIALIZATION_COUNT).hasValue(0);
    }

    @Test
    void deserializesNoUnsignedClosureAfterLoadingSignedClasses() {
        addWorker(Optional.of(VALID_ACCESS));
        CodeAccess access =
                createPartialAccess((purpose, data) -> purpose.endsWith("executor") || Arrays.equals(data, archive));

        assertThatThrownBy(() -> runApplication(access)).isInstanceOf(RuntimeException.class);

        assertThat(archiveLoadCount).isEqualTo(1);
        assertThat(DESERIALIZATION_COUNT).hasValue(0);
    }

    @Test
    void macDependsOnTokenPurposeDataAndTheBoundaryBetweenThem() {
        assertThat(List.of(
                        VALID_ACCESS.computeMac("ab", new byte[] {'c'}),
                        OTHER_ACCESS.computeMac("ab", new byte[] {'c'}),
                        VALID_ACCESS.computeMac("xb", new byte[] {'c'}),
                        VALID_ACCESS.computeMac("ab", new byte[] {'x'}),
                        VALID_ACCESS.computeMac("a", new byte[] {'b', 'c'})))
                .map(Arrays::toString)
                .doesNotHaveDuplicates();
    }

    /** Returns a driver's access whose MAC is valid only where {@code isValid} accepts its purpose and data. */
    private static CodeAccess createPartialAccess(BiPredicate<String, byte[]> isValid) {
        return new CodeAccess() {
            @Override
            public byte[] computeMac(String purpose, byte[] data) {
                return (isValid.test(purpose, data) ? VALID_ACCESS : OTHER_ACCESS).computeMac(purpose, data);
            }

            @Override
            public ClassLoader loadClasses(byte[] classArchive) {
                throw new AssertionError("A driver loads no archive");
            }
        };
    }

    private void addWorker(Optional<CodeAccess> access) {
        cluster.addWorker(
                new Resources(1, 1024),
                () -> access.map(delegate -> new CodeAccess() {
                    @Override
                    public byte[] computeMac(String purpose, byte[] data) {
                        return delegate.computeMac(purpose, data);
                    }

                    @Override
                    public ClassLoader loadClasses(byte[] classArchive) throws IOException {
                        archiveLoadCount++;
                        return delegate.loadClasses(classArchive);
                    }
                }));
    }

    private List<Integer> runApplication(CodeAccess access) {
        ApplicationCode code = new ApplicationCode("test", getClass().getClassLoader(), archive, access);
        try (var backend = cluster.startApplication(1, code)) {
            JavaSparkContext context =
                    new ApplicationEnvironment(backend, new InMemoryApplicationFiles()).callMain(JavaSparkContext::new);
            return context.parallelize(List.of(1, 2, 3), 3)
                    .map(new CountedValue()::addOne)
                    .collect();
        }
    }
}
