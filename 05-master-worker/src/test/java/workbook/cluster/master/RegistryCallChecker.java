package workbook.cluster.master;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.fixtures.ClusterTestData.WORKER_TIMEOUT;
import static workbook.cluster.fixtures.ClusterTestData.createWorkerId;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import workbook.cluster.api.protocol.WorkerId;
import workbook.kit.net.Address;
import workbook.kit.time.MonotonicTime;
import workbook.testkit.CallSequence;
import workbook.testkit.SimilarIds;

/** Checks the result of each call to a registry against its alive workers before and after the call. */
final class RegistryCallChecker {
    private static final List<WorkerId> WORKERS = List.of(
            createWorkerId("host-b", 1),
            createWorkerId("host-b", 2),
            createWorkerId("host-b", 3),
            createWorkerId("host-a", 2),
            createWorkerId("host-a", 1),
            new WorkerId(new Address("host-b", 900), 2));
    private static final List<Duration> DURATIONS = List.of(ofSeconds(10), ofSeconds(21), ofMillis(3500));

    private final LivenessMonitor registry = new WorkerRegistry(WORKER_TIMEOUT);

    /** The time since each worker's last accepted heartbeat, excluding pauses. */
    private final Map<WorkerId, Duration> heartbeatAges = new HashMap<>();

    private MonotonicTime now = MonotonicTime.START;

    void addOperations(CallSequence calls) {
        calls.addQuery("registerWorker(%s, now)", WORKERS, this::checkRegistration);
        calls.addQuery("recordHeartbeat(%s, now)", WORKERS, this::checkHeartbeat);
        calls.addQuery("removeWorker(%s)", WORKERS, this::checkRemoval);
        calls.addQuery("removeTimedOutWorkers(now)", this::checkTimeouts);
        calls.addCommand(
                "now = now.plus(%s)",
                DURATIONS, duration -> {
                    now = now.plus(duration);
                    heartbeatAges.replaceAll((_, age) -> age.plus(duration));
                });
        calls.addCommand(
                "compensateForPause(%s, now)",
                DURATIONS, pause -> {
                    registry.compensateForPause(pause, now);
                    heartbeatAges.replaceAll((_, age) -> Collections.max(List.of(age.minus(pause), Duration.ZERO)));
                });
        calls.addInvariant(
                "getAliveWorkers returns, in id order, the workers that were registered and not removed",
                _ -> assertThat(registry.getAliveWorkers())
                        .isEqualTo(heartbeatAges.keySet().stream().sorted().toList()));
    }

    private RegistrationResult checkRegistration(WorkerId worker) {
        List<WorkerId> atAddress = registry.getAliveWorkers().stream()
                .filter(other -> other.address().equals(worker.address()))
                .toList();
        RegistrationResult result = registry.registerWorker(SimilarIds.copyOf(worker), now);
        boolean valid = switch (result) {
            case RegistrationResult.Accepted _ -> atAddress.isEmpty();
            case RegistrationResult.Duplicate _ -> atAddress.contains(worker);
            case RegistrationResult.Replaced(WorkerId previous) ->
                atAddress.contains(previous) && previous.compareTo(worker) < 0;
            case RegistrationResult.Stale _ -> atAddress.stream().anyMatch(other -> other.compareTo(worker) > 0);
        };
        assertThat(valid)
                .withFailMessage("Rule 1: registerWorker returned %s, but the address had %s", result, atAddress)
                .isTrue();
        if (!(result instanceof RegistrationResult.Stale)) {
            atAddress.forEach(heartbeatAges::remove);
            heartbeatAges.put(worker, Duration.ZERO);
        }
        return result;
    }

    private boolean checkHeartbeat(WorkerId worker) {
        boolean recorded = registry.recordHeartbeat(SimilarIds.copyOf(worker), now);
        assertThat(recorded)
                .as("recordHeartbeat returns whether the worker is registered")
                .isEqualTo(heartbeatAges.replace(worker, Duration.ZERO) != null);
        return recorded;
    }

    private boolean checkRemoval(WorkerId worker) {
        boolean removed = registry.removeWorker(SimilarIds.copyOf(worker));
        assertThat(removed)
                .as("removeWorker returns whether the worker was registered")
                .isEqualTo(heartbeatAges.remove(worker) != null);
        return removed;
    }

    private List<WorkerId> checkTimeouts() {
        List<WorkerId> timedOut = registry.removeTimedOutWorkers(now);
        assertThat(timedOut).as("The timed-out workers are in id order").isSorted();
        for (WorkerId worker : timedOut) {
            assertThat(heartbeatAges.remove(worker))
                    .as("Rules 2 and 4: the age of the last heartbeat of the removed %s, excluding pauses", worker)
                    .isGreaterThan(WORKER_TIMEOUT);
        }
        heartbeatAges.forEach((worker, age) -> assertThat(age)
                .as("Rule 3: the age of the last heartbeat of the remaining %s, excluding pauses", worker)
                .isLessThanOrEqualTo(WORKER_TIMEOUT));
        return timedOut;
    }
}
