package workbook.testkitclient;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.sim.Fault;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.Scenario;
import workbook.kit.trace.TraceReader;
import workbook.testkit.Seeds;
import workbook.testkit.WorkbookRoot;
import workbook.testkit.sim.SimulationRunner;

class SimulationRunnerTest {
    static final InvariantDescription TIMER_ON_TIME =
            new InvariantDescription("Rule 3: the timer fires on time.", "which node was paused?");
    static final Scenario LATE_TIMER_SCENARIO = sim -> {
        sim.addNode(
                "clock",
                host -> host.scheduler().schedule(ofSeconds(20), () -> {
                    if (sim.now().nanos() > ofSeconds(20).toNanos()) {
                        sim.reportViolation(TIMER_ON_TIME, "timer fires late");
                    }
                }));
        if (sim.getSeed() >= 4) {
            sim.injectShrinkableFaults(List.of(
                    Fault.ofSlowdown("clock", 2),
                    Fault.ofPause("clock").withDelay(ofSeconds(12)).withDuration(ofSeconds(25))));
        }
        sim.runFor(ofSeconds(60));
    };

    private final Properties originalProperties =
            (Properties) System.getProperties().clone();

    @TempDir
    Path root;

    @BeforeEach
    void useEmptyWorkbookRoot() {
        System.setProperty(WorkbookRoot.PROPERTY, root.toString());
        System.clearProperty(Seeds.PROPERTY);
    }

    @AfterEach
    void restoreSystemProperties() {
        System.setProperties(originalProperties);
    }

    @Test
    void runsEachSeedOnceAndWritesNoFileOnSuccess() {
        System.setProperty(Seeds.PROPERTY, "40");
        List<Long> executedSeeds = new ArrayList<>();
        SimulationRunner.runSeeds(3, sim -> executedSeeds.add(sim.getSeed()));

        assertThat(executedSeeds).containsExactly(40L, 41L, 42L);
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void reportsInvariantEventsAndReplayCommandAndSavesEachTrace() {
        assertThatThrownBy(LateTimerExercise::runSimulation)
                .isInstanceOf(AssertionError.class)
                .hasMessage("""
                Rule 3: the timer fires on time.
                 12.000s  clock paused for 25s
                 37.000s  clock resumes with 0 frames unread and 1 timer overdue
                 37.000s  timer fires late    <- violation

                Seed 4 fails with only 1 of its 2 random faults.
                Ask yourself: which node was paused?
                Replay: ./workbook check 9.2 --seed 4    Trace: .workbook/traces/9.2.html""");
        assertThat(TraceReader.readTrace(root.resolve(".workbook/traces/9.2.jsonl")))
                .last()
                .matches(event -> event.text().equals("timer fires late"));
        assertThat(root.resolve(".workbook/traces/9.2.html")).content().contains("timer fires late");

        assertThatThrownBy(LateTimerExercise::runSimulation).hasMessageEndingWith("Trace: .workbook/traces/9.2-2.html");
    }

    @Test
    void reportsNodeExceptionWithLocation() {
        assertThatThrownBy(() ->
                        SimulationRunner.runSeeds(1, sim -> sim.addNode("a", host -> Integer.parseInt("x\033"))))
                .hasMessageContainingAll(
                        "a throws NumberFormatException    <- violation",
                        "For input string: \"x\\u001b\"",
                        "at SimulationRunnerTest.java:",
                        "Replay: run SimulationRunnerTest with -Dworkbook.seed=1");
    }

    @Test
    void reportsFailedScenarioAssertion() {
        assertThatThrownBy(() -> SimulationRunner.runSeeds(
                        1,
                        sim -> assertThat(sim.getNodes())
                                .as("Rule 1: there is a node")
                                .isNotEmpty()))
                .hasMessageContaining("[Rule 1: there is a node]");
    }

    @Test
    void reportsNondeterministicScenario() {
        AtomicInteger runCount = new AtomicInteger();
        assertThatThrownBy(() -> SimulationRunner.runSeeds(
                        1, sim -> sim.reportViolation(TIMER_ON_TIME, "run " + runCount.incrementAndGet())))
                .hasMessageContainingAll("not deterministic", "one run:    0.000s  run 2", "another:    0.000s  run 3");
    }

    @Test
    void reportsViolationWhenTraceCannotBeSaved() throws IOException {
        Files.writeString(root.resolve(".workbook"), "not a directory");
        assertThatThrownBy(() -> SimulationRunner.runSeeds(9, LATE_TIMER_SCENARIO))
                .hasMessageContainingAll("<- violation", "Trace not saved");
    }
}

/** A stub of an exercise's test class. */
@Tag("09")
@Tag("9.2")
final class LateTimerExercise {
    private LateTimerExercise() {}

    static void runSimulation() {
        SimulationRunner.runSeeds(9, SimulationRunnerTest.LATE_TIMER_SCENARIO);
    }
}
