package workbook.kit.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import workbook.kit.host.Host;
import workbook.kit.trace.TraceFormatter;

class SimNodeTest {
    private final Simulation sim = Simulation.createUntraced(1);
    private final List<Host> hosts = new ArrayList<>();
    private final SimNode node = sim.addNode("node", hosts::add);
    private final Host host = hosts.get(0);
    private final List<String> executionLog = new ArrayList<>();

    @Test
    void runsTimersAtDueTimeInSchedulingOrder() {
        scheduleLoggingTask(ofSeconds(2), "second");
        scheduleLoggingTask(ofSeconds(2), "third");
        scheduleLoggingTask(ofSeconds(1), "first");
        scheduleLoggingTask(Duration.ofSeconds(Long.MAX_VALUE), "never");
        host.scheduler().schedule(ofSeconds(1), createLoggingTask("cancelled")).cancel();
        sim.runFor(ofSeconds(2));

        assertThat(executionLog).containsExactly("first at 1.000s", "second at 2.000s", "third at 2.000s");
        assertThat(sim.runStep()).isFalse();
    }

    @Test
    void derivesTaskOrderFromSeed() {
        for (Function<Host, Executor> executorGetter : List.<Function<Host, Executor>>of(Host::executor, Host::io)) {
            Set<String> orders = new HashSet<>();
            for (long seed = 0; seed < 100; seed++) {
                StringBuilder order = new StringBuilder();
                Simulation other = Simulation.createUntraced(seed);
                other.addNode(
                        "n",
                        nodeHost -> List.of("a", "b", "c")
                                .forEach(name -> executorGetter.apply(nodeHost).execute(() -> order.append(name))));
                other.runFor(ofSeconds(1));
                orders.add(order.toString());
            }
            assertThat(orders).containsExactlyInAnyOrder("abc", "acb", "bac", "bca", "cab", "cba");
        }
    }

    @Test
    void scalesIoLatencyBySlowdownFactor() {
        node.setIoLatency(ofSeconds(2), ofSeconds(2));
        host.io().execute(createLoggingTask("healthy"));
        sim.injectFault(Fault.ofSlowdown("node", 10).withDuration(ofSeconds(1)));
        host.io().execute(createLoggingTask("slow"));
        sim.runUntilFaultsEnd();
        host.io().execute(createLoggingTask("recovered"));
        sim.runFor(ofSeconds(60));

        assertThat(executionLog).containsExactly("healthy at 2.000s", "recovered at 3.000s", "slow at 20.000s");
    }

    @Test
    void defersTimersUntilLastOverlappingPauseEnds() {
        scheduleLoggingTask(ofSeconds(2), "first");
        scheduleLoggingTask(ofSeconds(3), "second");
        sim.injectFault(Fault.ofPause("node").withDelay(ofSeconds(1)).withDuration(ofSeconds(4)));
        sim.injectFault(Fault.ofPause("node").withDelay(ofSeconds(4)).withDuration(ofSeconds(4)));
        sim.runFor(ofSeconds(6));
        assertThat(node.isPaused()).isTrue();
        assertThat(node.getUptime()).isZero();
        sim.runFor(ofSeconds(3));

        assertThat(executionLog).containsExactly("first at 8.000s", "second at 8.000s");
        assertThat(node.getUptime()).isEqualTo(ofSeconds(1));
    }

    @Test
    void startsNewProcessWhenCrashFaultEnds() {
        scheduleLoggingTask(ofSeconds(9), "old timer");
        sim.injectFault(Fault.ofCrash("node").withDelay(ofSeconds(1)).withDuration(ofSeconds(2)));
        sim.injectFault(Fault.ofCrash("node").withDelay(ofSeconds(2)).withDuration(ofSeconds(3)));
        sim.runFor(ofSeconds(4));
        assertThat(node.isUp()).isFalse();
        assertThat(node.getDowntime()).isEqualTo(ofSeconds(3));
        sim.runFor(ofSeconds(1));
        host.executor().execute(createLoggingTask("old task"));
        sim.runFor(ofSeconds(10));

        assertThat(executionLog).isEmpty();
        assertThat(node.getStartCount()).isEqualTo(2);
        assertThat(hosts).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void restartsPermanentlyCrashedNode() {
        sim.injectFault(Fault.ofCrash("node"));
        sim.runFor(ofSeconds(1000));
        assertThat(node.isUp()).isFalse();
        sim.injectFault(Fault.ofRestart("node"));

        assertThat(node.isUp()).isTrue();
        assertThat(sim.getActiveFaults()).isEmpty();
    }

    @Test
    void keepsExitedProcessDownAfterFaultsEnd() {
        host.executor().execute(node::exit);
        sim.injectFault(Fault.ofCrash("node").withDelay(ofSeconds(1)).withDuration(ofSeconds(1)));
        sim.runUntilFaultsEnd();
        assertThat(node.isUp()).isFalse();
    }

    @Test
    void clearFaultsCancelsActiveAndScheduledFaults() {
        sim.injectFault(Fault.ofCrash("node"));
        sim.injectFault(Fault.ofCrash("node").withDelay(ofSeconds(5)));
        sim.clearFaults();
        sim.runFor(ofSeconds(10));
        assertThat(node.getUptime()).isEqualTo(ofSeconds(10));
    }

    @Test
    void keepsRandomStreamsIndependentAndContinuousAcrossRestart() {
        long first = host.random("ids").nextLong();
        sim.injectFault(Fault.ofRestart("node"));
        assertThat(hosts.get(1).random("ids").nextLong()).isNotEqualTo(first);

        Simulation.createUntraced(1).addNode("node", sameSeedHost -> {
            assertThat(sameSeedHost.random("other").nextLong()).isNotEqualTo(first);
            assertThat(sameSeedHost.random("ids").nextLong()).isEqualTo(first);
        });
    }

    @Test
    void rejectsDuplicateNodeNameAndInvalidFault() {
        assertThatThrownBy(() -> sim.addNode("node", hosts::add)).hasMessageContaining("already in use");
        assertThatThrownBy(() -> sim.injectFault(Fault.ofLoss("node", "nod", 1)))
                .hasMessageContaining("no node 'nod'");
        assertThatThrownBy(() -> Fault.ofCrash(Fault.ANY)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> Fault.ofPause("node").withDelay(ofMillis(-1)))
                .isInstanceOf(IllegalArgumentException.class);
    }

    private void scheduleLoggingTask(Duration delay, String name) {
        host.scheduler().schedule(delay, createLoggingTask(name));
    }

    private Runnable createLoggingTask(String name) {
        return () -> executionLog.add(name + " at " + TraceFormatter.formatTime(sim.now()));
    }
}
