package workbook.cluster.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.spi.ClusterRoles;

/** Tests each option range in docs/cluster.md at both bounds and one past each bound. */
class OptionLimitsTest {
    private static final ClusterRoles.Endpoint LOOPBACK =
            new ClusterRoles.Endpoint("127.0.0.1", Optional.empty(), Optional.empty());
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
    private static final long MIB = 1 << 20;

    private final ClusterRoles roles = new StandaloneCluster();

    @TempDir
    Path tempDirectory;

    @Test
    void enforcesMasterOptionRanges() {
        assertOptionRange("--sweep", 10, DAY_MILLIS, millis -> createMasterCommand(millis, DAY_MILLIS));
        assertOptionRange("--timeout", 10, DAY_MILLIS, millis -> createMasterCommand(DAY_MILLIS, millis));
    }

    @Test
    void enforcesWorkerOptionRanges() {
        try (RunningCommand running = new RunningCommand(tempDirectory, createMasterCommand(DAY_MILLIS, DAY_MILLIS))) {
            Address master = Address.parse(running.awaitOutput("listening on (\\S+)\\s"));
            assertOptionRange("--heartbeat", 10, DAY_MILLIS, millis -> createWorkerCommand(master, 1, MIB, millis));
            assertOptionRange("--cores", 1, 10_000, cores -> createWorkerCommand(master, (int) cores, MIB, 1_000));
            assertOptionRange("--memory", MIB, 64L << 40, bytes -> createWorkerCommand(master, 1, bytes, 1_000));
        }
    }

    @Test
    void warnsWhenWorkerMemoryIsTooSmallForAnExecutor() {
        try (RunningCommand running = new RunningCommand(tempDirectory, createMasterCommand(DAY_MILLIS, DAY_MILLIS))) {
            Address master = Address.parse(running.awaitOutput("listening on (\\S+)\\s"));
            assertThat(captureWorkerStartupOutput(master, 15 * MIB))
                    .contains("no executors", "--memory of at least 16M");
            assertThat(captureWorkerStartupOutput(master, 16 * MIB)).doesNotContain("no executors");
        }
    }

    private String captureWorkerStartupOutput(Address master, long memoryBytes) {
        try (RunningCommand worker =
                new RunningCommand(tempDirectory, createWorkerCommand(master, 1, memoryBytes, 1_000))) {
            worker.awaitOutput("Joined the master");
            return worker.getOutput();
        }
    }

    private void assertOptionRange(
            String option, long minimum, long maximum, LongFunction<RunningCommand.Command> command) {
        for (long value : List.of(minimum, maximum)) {
            try (RunningCommand node = new RunningCommand(tempDirectory, command.apply(value))) {
                node.awaitOutput("listening on");
            }
        }
        for (long value : List.of(minimum - 1, maximum + 1)) {
            try (RunningCommand node = new RunningCommand(tempDirectory, command.apply(value))) {
                assertThat(node.awaitFailure())
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageStartingWith(option + " must be from");
            }
        }
    }

    private RunningCommand.Command createMasterCommand(long sweepMillis, long timeoutMillis) {
        var options = new ClusterRoles.MasterOptions(
                0, 0, Optional.empty(), Duration.ofMillis(sweepMillis), Duration.ofMillis(timeoutMillis));
        return invocation -> roles.runMaster(options, LOOPBACK, invocation);
    }

    private RunningCommand.Command createWorkerCommand(
            Address master, int cores, long memoryBytes, long heartbeatMillis) {
        var options = new ClusterRoles.WorkerOptions(
                List.of(master), cores, memoryBytes, Duration.ofMillis(heartbeatMillis), Optional.empty(), false);
        return invocation -> roles.runWorker(options, LOOPBACK, invocation);
    }
}
