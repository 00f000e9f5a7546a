package workbook.cluster.master;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.fixtures.ClusterTestData.HEARTBEAT_INTERVAL;
import static workbook.cluster.fixtures.ClusterTestData.MASTER_ADDRESS;
import static workbook.cluster.fixtures.ClusterTestData.SWEEP_INTERVAL;
import static workbook.cluster.fixtures.ClusterTestData.createWorkerId;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import workbook.actors.api.Props;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.cluster.api.protocol.MasterMessage.DeregisterWorker;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.api.protocol.WorkerMessage.ReconnectWorker;
import workbook.cluster.api.protocol.WorkerMessage.RegisteredWorker;
import workbook.cluster.api.protocol.WorkerStatus;
import workbook.cluster.master.RecordingMasterServices.ServiceCall;
import workbook.kit.net.Address;
import workbook.testkit.CallSequence;

/** Checks every reply and service call of a master against the change in its registry. */
final class MasterMessageChecker {
    private static final Duration TIMEOUT = ofSeconds(7);
    private static final Duration TIME_STEP = ofSeconds(2);
    private static final List<WorkerId> WORKERS = List.of(
            createWorkerId("host-a"),
            createWorkerId("host-b"),
            createWorkerId("host-a", 2),
            new WorkerId(new Address("host-a", 900), 1));

    private final RecordingMasterServices services = new RecordingMasterServices();
    private final LivenessMonitor registry = new WorkerRegistry(TIMEOUT);
    private final TestProbe workerRef = TestProbe.of("worker");
    private final TestProbe sender = TestProbe.of("sender");
    private final TestActorContext master;

    /** The time since each worker's last accepted heartbeat or registration, excluding pauses. */
    private final Map<WorkerId, Duration> heartbeatAges = new TreeMap<>();

    private List<WorkerId> aliveAfterPreviousSweep = List.of();
    private Duration timeUntilSweep = SWEEP_INTERVAL;
    private int statusCount;

    MasterMessageChecker(TestActorContext master) {
        this.master = master;
        MasterSettings settings = new MasterSettings(MASTER_ADDRESS, 1, SWEEP_INTERVAL, TIMEOUT);
        master.start(Props.of(() -> new Master(settings, registry, _ -> services)));
        services.calls.clear();
        services.listener = call -> {
            if (call.method().equals("onWorkerRemoved")) {
                assertThat(registry.getAliveWorkers())
                        .as("A worker is removed from the registry before onWorkerRemoved is called")
                        .doesNotContain(services.removedWorkers.getLast());
            }
        };
    }

    void addOperations(CallSequence calls) {
        calls.addCommand("tell(RegisterWorker(%s))", WORKERS, worker -> checkRegistration(copyId(worker)));
        calls.addCommand("tell(DeregisterWorker(%s))", WORKERS, worker -> checkDeregistration(copyId(worker)));
        calls.addCommand("tell(Heartbeat(%s))", WORKERS, worker -> checkHeartbeat(copyId(worker)));
        calls.addCommand("advance the clock to the next sweep", () -> checkSweep(Duration.ZERO));
        calls.addCommand("advance the clock by 2 s", this::checkTimeStep)
                .onlyIf(() -> timeUntilSweep.compareTo(TIME_STEP) > 0);
    }

    void addOperationsWithPauses(CallSequence calls) {
        addOperations(calls);
        calls.addCommand(
                "pause until the next sweep is late by %s",
                List.of(ofSeconds(60), ofSeconds(3), ofMillis(1)), this::checkSweep);
    }

    private void checkRegistration(WorkerId worker) {
        WorkerStatus status = createStatus();
        Resources total = status.free().plus(new Resources(1, 0));
        RegisterWorker request = new RegisterWorker(worker, workerRef, total, HEARTBEAT_INTERVAL, status);
        boolean stale = heartbeatAges.keySet().stream()
                .anyMatch(other -> other.address().equals(worker.address()) && other.compareTo(worker) > 0);
        master.tell(request, sender);
        if (stale) {
            assertEffects("Rule 1: a stale registration", List.of(), List.of());
            return;
        }
        List<ServiceCall> expected = new ArrayList<>();
        for (WorkerId other : List.copyOf(heartbeatAges.keySet())) {
            if (other.address().equals(worker.address()) && !other.equals(worker)) {
                heartbeatAges.remove(other);
                expected.add(ServiceCall.of("onWorkerRemoved", other, WorkerRemovalReason.RESTARTED));
            }
        }
        heartbeatAges.put(worker, Duration.ZERO);
        expected.add(ServiceCall.of("onWorkerRegistered", request));
        assertEffects("Rule 1: a registration", expected, List.of(new RegisteredWorker(worker, MASTER_ADDRESS)));
    }

    private void checkDeregistration(WorkerId worker) {
        master.tell(new DeregisterWorker(worker), sender);
        if (heartbeatAges.remove(worker) == null) {
            assertEffects("DeregisterWorker for an unregistered worker", List.of(), List.of());
        } else {
            assertEffects(
                    "DeregisterWorker for a registered worker",
                    List.of(ServiceCall.of("onWorkerRemoved", worker, WorkerRemovalReason.DEREGISTERED)),
                    List.of());
        }
    }

    private void checkHeartbeat(WorkerId worker) {
        Heartbeat heartbeat = new Heartbeat(worker, workerRef, createStatus());
        master.tell(heartbeat, sender);
        if (heartbeatAges.replace(worker, Duration.ZERO) == null) {
            assertEffects(
                    "Rule 5: a heartbeat of an unregistered worker", List.of(), List.of(new ReconnectWorker(worker)));
        } else {
            assertEffects(
                    "A heartbeat of a registered worker", List.of(ServiceCall.of("onHeartbeat", heartbeat)), List.of());
        }
    }

    private void checkTimeStep() {
        master.getTime().advanceBy(TIME_STEP);
        timeUntilSweep = timeUntilSweep.minus(TIME_STEP);
        heartbeatAges.replaceAll((_, age) -> age.plus(TIME_STEP));
        assertEffects("The time between two sweeps", List.of(), List.of());
    }

    private void checkSweep(Duration delay) {
        master.getTime().simulatePause(timeUntilSweep.plus(delay));
        heartbeatAges.replaceAll((_, age) -> age.plus(timeUntilSweep));
        timeUntilSweep = SWEEP_INTERVAL;
        List<WorkerId> alive = registry.getAliveWorkers();
        heartbeatAges.forEach((worker, age) -> assertThat(alive.contains(worker))
                .as("Rules 2 to 4: whether %s is alive, with timeout %s and heartbeat age %s", worker, TIMEOUT, age)
                .isEqualTo(age.compareTo(TIMEOUT) <= 0));

        // The removals may be reported in any order.
        List<ServiceCall> expected = new ArrayList<>(heartbeatAges.keySet().stream()
                .filter(worker -> !alive.contains(worker))
                .map(worker -> ServiceCall.of("onWorkerRemoved", worker, WorkerRemovalReason.TIMED_OUT))
                .sorted((first, second) -> services.calls.indexOf(first) - services.calls.indexOf(second))
                .toList());
        if (!alive.equals(aliveAfterPreviousSweep)) {
            expected.add(ServiceCall.of("publishAliveWorkers", alive));
        }
        heartbeatAges.keySet().retainAll(alive);
        aliveAfterPreviousSweep = alive;
        assertEffects("A sweep, which publishes only a changed list", expected, List.of());
    }

    private void assertEffects(String cause, List<ServiceCall> expectedCalls, List<Object> expectedReplies) {
        assertThat(services.calls).as("%s: the calls to services", cause).isEqualTo(expectedCalls);
        services.calls.clear();
        assertThat(workerRef.drainMessages())
                .as("%s: the messages to the worker's ref", cause)
                .isEqualTo(expectedReplies);
        assertThat(sender.drainMessages())
                .as("%s: the messages to sender()", cause)
                .isEmpty();
        assertThat(master.getUnhandledMessages())
                .as("%s: the unhandled messages", cause)
                .isEmpty();
        assertThat(registry.getAliveWorkers())
                .as("%s: the registered workers afterward", cause)
                .isEqualTo(List.copyOf(heartbeatAges.keySet()));
    }

    /** Sequence numbers repeat and decrease, as those of duplicated and reordered messages do. */
    private WorkerStatus createStatus() {
        statusCount++;
        return new WorkerStatus(statusCount % 3, new Resources(statusCount % 2 * 4, 2048), List.of(), List.of());
    }

    private static WorkerId copyId(WorkerId worker) {
        Address address = worker.address();
        return new WorkerId(new Address(new String(address.host()), address.port()), worker.incarnation());
    }
}
