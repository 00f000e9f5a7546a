package workbook.cluster.worker;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.fixtures.ClusterTestData.HEARTBEAT_INTERVAL;
import static workbook.cluster.fixtures.ClusterTestData.WORKER_RESOURCES;
import static workbook.cluster.fixtures.ClusterTestData.createExecutorSpec;

import java.time.Duration;
import java.util.List;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.cluster.api.protocol.AssignmentVersion;
import workbook.cluster.api.protocol.ExecutorId;
import workbook.cluster.api.protocol.ExecutorSpec;
import workbook.cluster.api.protocol.MasterMessage.DeregisterWorker;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.RunningExecutor;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.api.protocol.WorkerMessage.ExecutorAssignment;
import workbook.cluster.api.protocol.WorkerMessage.ReconnectWorker;
import workbook.cluster.api.protocol.WorkerMessage.RegisteredWorker;
import workbook.cluster.api.protocol.WorkerStatus;
import workbook.cluster.worker.WorkerEvent.Registered;
import workbook.cluster.worker.WorkerEvent.RegistrationLost;
import workbook.kit.net.Address;
import workbook.testkit.CallSequence;

/** Checks the content and the timing of every message and event of a started worker. */
final class WorkerMessageChecker {
    private static final Duration TIME_STEP = ofMillis(500);

    private record MessageCounts(int registrations, int heartbeats) {}

    private final WorkerId id;
    private final TestActorContext worker;
    private final TestProbe master;
    private final List<WorkerEvent> events;
    private final TestProbe sender = TestProbe.of("master-incarnation-ref");

    private List<ExecutorSpec> running = List.of();
    private List<ExecutorId> ended = List.of();
    private int assignmentCount;
    private long lastSequence = -1;
    private boolean registered;
    private boolean hasSentPeriodicHeartbeat;

    /** The time since the last periodic heartbeat, or since the reply if there was none after it. */
    private Duration timeSinceHeartbeat = Duration.ZERO;

    private Duration timeSinceRegistration = Duration.ZERO;

    WorkerMessageChecker(WorkerId id, TestActorContext worker, TestProbe master, List<WorkerEvent> events) {
        this.id = id;
        this.worker = worker;
        this.master = master;
        this.events = events;
        checkMessages();
    }

    void addOperations(CallSequence calls) {
        calls.addCommand("tell(RegisteredWorker(%s))", List.of("master-1", "master-2"), this::checkReply);
        calls.addCommand("tell(ReconnectWorker)", this::checkReconnection);
        calls.addCommand(
                "advance the clock by %s times 0.5 s",
                List.of(1, 5, 14), stepCount -> {
                    for (int step = 0; step < stepCount; step++) {
                        checkTimeStep();
                    }
                });
        calls.addCommand("assign an executor", this::checkAssignment).onlyIf(() -> registered && running.isEmpty());
        calls.addCommand("stop the executor", this::checkExecutorStop).onlyIf(() -> !running.isEmpty());
        calls.addFinalCheck("A worker that stops sends one DeregisterWorker, in any state", _ -> {
            worker.stop(worker.self());
            assertThat(master.drainMessages(DeregisterWorker.class)).containsExactly(new DeregisterWorker(id));
        });
    }

    private void checkReply(String host) {
        Address address = new Address(host, 7077);
        worker.tell(new RegisteredWorker(id, address), sender);
        assertEvents(registered ? List.of() : List.of(new Registered(address)));
        assertThat(checkMessages().registrations())
                .as("The number of RegisterWorker messages that a reply triggers")
                .isZero();
        if (!registered) {
            registered = true;
            hasSentPeriodicHeartbeat = false;
            timeSinceHeartbeat = Duration.ZERO;
        }
    }

    private void checkReconnection() {
        worker.tell(new ReconnectWorker(id), sender);
        assertEvents(registered ? List.of(new RegistrationLost()) : List.of());
        assertThat(checkMessages().registrations())
                .as("Rule 5: ReconnectWorker triggers one RegisterWorker, unless a registration is in progress")
                .isEqualTo(registered ? 1 : 0);
        registered = false;
    }

    private void checkTimeStep() {
        worker.getTime().advanceBy(TIME_STEP);
        timeSinceRegistration = timeSinceRegistration.plus(TIME_STEP);
        timeSinceHeartbeat = timeSinceHeartbeat.plus(TIME_STEP);
        MessageCounts counts = checkMessages();
        assertEvents(List.of());
        if (!registered) {
            assertThat(timeSinceRegistration)
                    .as("Rule 6: the time since the last RegisterWorker, with no reply")
                    .isLessThanOrEqualTo(Worker.MAX_BACKOFF);
            assertThat(counts.heartbeats())
                    .as("Rule 7: one timer sends at most one heartbeat in 0.5 s")
                    .isLessThan(2);
            return;
        }
        // The first heartbeat after a reply may be early, because the timer may continue during a registration.
        boolean isDue =
                timeSinceHeartbeat.equals(HEARTBEAT_INTERVAL) || (!hasSentPeriodicHeartbeat && counts.heartbeats() > 0);
        assertThat(counts)
                .as(
                        "Rules 6 and 7: a registered worker's messages, %s after its heartbeat or reply",
                        timeSinceHeartbeat)
                .isEqualTo(new MessageCounts(0, isDue ? 1 : 0));
        if (isDue) {
            hasSentPeriodicHeartbeat = true;
            timeSinceHeartbeat = Duration.ZERO;
        }
    }

    private void checkAssignment() {
        assignmentCount++;
        running = List.of(createExecutorSpec(assignmentCount, id, WORKER_RESOURCES.cores()));
        ended = List.of();
        worker.tell(new ExecutorAssignment(id, new AssignmentVersion(0, assignmentCount), running), sender);
        checkStatusChange();
    }

    private void checkExecutorStop() {
        ended = List.of(running.getFirst().id());
        running = List.of();
        worker.stop(worker.getChildren().getFirst());
        checkStatusChange();
    }

    private void checkStatusChange() {
        events.clear();
        MessageCounts counts = checkMessages();
        if (registered) {
            assertThat(counts)
                    .as("Rule 7: an executor that starts or stops triggers one heartbeat")
                    .isEqualTo(new MessageCounts(0, 1));
        }
    }

    private MessageCounts checkMessages() {
        int registrations = 0;
        int heartbeats = 0;
        for (Object message : master.drainMessages()) {
            if (message instanceof RegisterWorker request) {
                registrations++;
                timeSinceRegistration = Duration.ZERO;
                assertThat(request)
                        .as("Every registration has self() and the values from settings")
                        .isEqualTo(new RegisterWorker(
                                id, worker.self(), WORKER_RESOURCES, HEARTBEAT_INTERVAL, request.status()));
                checkStatus(request.status());
            } else {
                heartbeats++;
                assertThat(message)
                        .as("A running worker sends only registrations and heartbeats")
                        .isInstanceOf(Heartbeat.class);
                WorkerStatus status = ((Heartbeat) message).status();
                assertThat(message)
                        .as("Every heartbeat has settings.id() and self()")
                        .isEqualTo(new Heartbeat(id, worker.self(), status));
                checkStatus(status);
            }
        }
        assertThat(sender.drainMessages())
                .as("Send every message to the master selection, not to sender()")
                .isEmpty();
        return new MessageCounts(registrations, heartbeats);
    }

    private void checkStatus(WorkerStatus status) {
        assertThat(status.sequence())
                .as("Each message needs a new createStatus(), with a greater sequence number")
                .isGreaterThan(lastSequence);
        lastSequence = status.sequence();
        assertThat(List.of(status.running().stream().map(RunningExecutor::spec).toList(), status.ended()))
                .as("Rules 5 and 7: the running and the ended executors in the status of each message")
                .isEqualTo(List.of(running, ended));
        assertThat(status.free().cores())
                .as("Rules 5 and 7: the free cores in the status of each message")
                .isEqualTo(running.isEmpty() ? WORKER_RESOURCES.cores() : 0);
    }

    private void assertEvents(List<WorkerEvent> expected) {
        assertThat(events)
                .as("The listener is notified once of each registration and of its loss, and of nothing else")
                .isEqualTo(expected);
        events.clear();
    }
}
