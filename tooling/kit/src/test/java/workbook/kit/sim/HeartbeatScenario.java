package workbook.kit.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import workbook.kit.host.Host;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;

/** Five workers send heartbeat frames under random faults, and a master removes the workers that time out. */
record HeartbeatScenario(boolean compensatesForPauses) implements Scenario {
    static final InvariantDescription NO_FALSE_TIMEOUT = new InvariantDescription(
            "A worker whose heartbeats arrive in time stays registered.", "was the master paused?");
    static final InvariantDescription ALL_WORKERS_REJOIN =
            new InvariantDescription("Every worker registers again.", "which node reconnects?");

    private static final Address MASTER = new Address("master", 7077);
    private static final Duration HEARTBEAT_INTERVAL = ofSeconds(3);
    private static final Duration TIMEOUT_CHECK_INTERVAL = ofSeconds(5);
    private static final Duration WORKER_TIMEOUT = ofSeconds(12);
    private static final List<String> WORKERS =
            IntStream.rangeClosed(1, 5).mapToObj(i -> "worker-" + i).toList();
    private static final FaultProfile FAULT_PROFILE = FaultProfile.ofWindow(ofSeconds(50))
            .withMaxFaults(8)
            .withFaults(Fault.ALL_KINDS, WORKERS)
            .withFaults(Fault.PROCESS, List.of("master", "master"));

    @Override
    public void run(Simulation sim) {
        Map<String, MonotonicTime> lastHeartbeatTimes = new TreeMap<>();
        sim.addNode("master", host -> {
            lastHeartbeatTimes.clear();
            host.network()
                    .listen(
                            MASTER,
                            new CallbackFrameListener(
                                    frame -> lastHeartbeatTimes.put(
                                            frame, host.clock().now()),
                                    () -> {}));
            scheduleTimeoutCheck(sim, host, lastHeartbeatTimes);
        });
        WORKERS.forEach(name -> sim.addNode(name, host -> new Worker(host).sendHeartbeat()));

        sim.runFor(ofSeconds(10));
        sim.injectShrinkableFaults(FAULT_PROFILE);
        sim.runFor(ofSeconds(50));
        sim.assertRecoversWithin(
                ofSeconds(20),
                ALL_WORKERS_REJOIN,
                () -> lastHeartbeatTimes.size() == 5,
                () -> "master has " + lastHeartbeatTimes.keySet());
    }

    private void scheduleTimeoutCheck(Simulation sim, Host host, Map<String, MonotonicTime> lastHeartbeatTimes) {
        MonotonicTime dueTime = host.clock().now().plus(TIMEOUT_CHECK_INTERVAL);
        host.scheduler().schedule(TIMEOUT_CHECK_INTERVAL, () -> {
            MonotonicTime now = host.clock().now();
            if (!compensatesForPauses || !now.isAfter(dueTime)) {
                lastHeartbeatTimes.entrySet().removeIf(worker -> {
                    boolean timedOut = now.isAfter(worker.getValue().plus(WORKER_TIMEOUT));
                    MonotonicTime lastArrivalTime =
                            sim.getLastArrivalTime(worker.getKey(), "master").orElseThrow();
                    if (timedOut && !now.isAfter(lastArrivalTime.plus(WORKER_TIMEOUT))) {
                        sim.reportViolation(NO_FALSE_TIMEOUT, "master removes " + worker.getKey());
                    }
                    return timedOut;
                });
            }
            scheduleTimeoutCheck(sim, host, lastHeartbeatTimes);
        });
    }

    private static final class Worker {
        private final Host host;
        private Connection connection;

        Worker(Host host) {
            this.host = host;
        }

        void sendHeartbeat() {
            if (connection == null) {
                connection =
                        host.network().connect(MASTER, new CallbackFrameListener(frame -> {}, () -> connection = null));
            }
            host.trace().recordEvent(Trace.Kind.SEND, host.name(), "sends a heartbeat", TraceKeys.MESSAGE, "Heartbeat");
            connection.send(host.name().getBytes(UTF_8));
            Duration delay = HEARTBEAT_INTERVAL.plusMillis(host.random("jitter").nextInt(100));
            host.scheduler().schedule(delay, () -> host.executor().execute(this::sendHeartbeat));
        }
    }

    private record CallbackFrameListener(Consumer<String> frameCallback, Runnable closeCallback)
            implements FrameListener {
        @Override
        public void onFrame(Connection from, byte[] frame) {
            frameCallback.accept(new String(frame, UTF_8));
        }

        @Override
        public void onClosed(Connection connection, String reason) {
            closeCallback.run();
        }
    }
}
