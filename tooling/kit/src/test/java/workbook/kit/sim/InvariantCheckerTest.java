package workbook.kit.sim;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import workbook.kit.Todo;
import workbook.kit.host.Host;
import workbook.kit.time.MonotonicTime;

class InvariantCheckerTest {
    private static final InvariantDescription INVARIANT =
            new InvariantDescription("The flag stays false.", "which task set it?");

    private final Simulation sim = Simulation.createUntraced(1);
    private final AtomicBoolean flag = new AtomicBoolean();

    @Test
    void detectsViolationLastingOneStep() {
        scheduleTaskAtSecond(1, () -> flag.set(true));
        scheduleTaskAtSecond(1, () -> flag.set(false));
        sim.addInvariant(INVARIANT, () -> !flag.get(), () -> "flag is true");

        assertThat(runUntilViolation()).hasMessage("The flag stays false. At 1.000s: flag is true");
        assertThat(runUntilViolation()).as("no step runs after a violation").hasMessageEndingWith("flag is true");
        assertThat(flag).isTrue();
    }

    @Test
    void checksInvariantsWhenTimeAdvancesWithoutEvents() {
        sim.addInvariant(INVARIANT, () -> sim.now().equals(MonotonicTime.START), () -> "time passed");
        assertThat(runUntilViolation().getDetail()).isEqualTo("time passed");
    }

    @Test
    void reportsFirstViolationWithoutThrowingInsideNode() {
        scheduleTaskAtSecond(1, () -> {
            sim.reportViolation(INVARIANT, "first");
            sim.reportViolation(INVARIANT, "second");
            flag.set(true);
        });
        assertThat(runUntilViolation().getDetail()).isEqualTo("first");
        assertThat(flag).isTrue();
    }

    @Test
    void reportsUncaughtExceptionAsViolationWithoutItsMessage() {
        RuntimeException thrown = new IllegalStateException("C:\\differs\\by\\machine");
        scheduleTaskAtSecond(1, () -> {
            throw thrown;
        });
        assertThat(runUntilViolation()).hasCause(thrown).hasMessageEndingWith("node-0 throws IllegalStateException");
    }

    @Test
    void propagatesTodoWithoutViolation() {
        scheduleTaskAtSecond(1, () -> {
            throw new Todo("9.9", "something");
        });
        assertThatThrownBy(() -> sim.runFor(ofSeconds(2))).isInstanceOf(Todo.class);
    }

    @Test
    void startsRecoveryTimeoutWhenLastFaultEnds() {
        scheduleTaskAtSecond(15, () -> flag.set(true));
        sim.injectFault(Fault.ofSlowdown("node-0", 2).withDelay(ofSeconds(4)).withDuration(ofSeconds(6)));
        sim.assertRecoversWithin(ofSeconds(5), INVARIANT, flag::get, () -> "flag is false");

        assertThatThrownBy(() ->
                        sim.assertRecoversWithin(ofSeconds(5), INVARIANT, () -> !flag.get(), () -> "flag is true"))
                .hasMessageEndingWith("At 20.000s: after 5s, flag is true");
    }

    @Test
    void detectsLivelock() {
        sim.addNode("busy", InvariantCheckerTest::rescheduleWithoutDelay);
        assertThat(runUntilViolation().getInvariant()).isEqualTo(InvariantChecker.NO_LIVELOCK);
    }

    @Test
    void detectsCallFromForeignThread() {
        sim.addNode(
                "node",
                host -> host.executor()
                        .execute(() -> CompletableFuture.runAsync(
                                        () -> host.executor().execute(() -> {}), task -> new Thread(task).start())
                                .exceptionally(error -> null)
                                .join()));
        assertThat(runUntilViolation().getInvariant()).isEqualTo(InvariantChecker.NO_FOREIGN_THREAD);
    }

    @Test
    void cancelsSimulationOnInterrupt() {
        scheduleTaskAtSecond(1, Thread.currentThread()::interrupt);
        assertThatThrownBy(() -> sim.runFor(ofSeconds(2))).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    private static void rescheduleWithoutDelay(Host host) {
        host.scheduler().schedule(Duration.ZERO, () -> rescheduleWithoutDelay(host));
    }

    private void scheduleTaskAtSecond(int second, Runnable task) {
        sim.addNode("node-" + sim.getNodes().size(), host -> host.scheduler().schedule(ofSeconds(second), task));
    }

    private InvariantViolationError runUntilViolation() {
        return catchThrowableOfType(InvariantViolationError.class, () -> sim.runFor(ofSeconds(10)));
    }
}
