package workbook.kit.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;
import workbook.kit.trace.TraceWriter;

class SeedSearchTest {
    private static final InvariantDescription INVARIANT =
            new InvariantDescription("The test invariant holds.", "which step violated it?");

    @Test
    void findsNoCounterexampleForCorrectScenario() {
        assertThat(SeedSearch.findCounterexample(new HeartbeatScenario(true), LongStream.range(0, 500)))
                .isEmpty();
    }

    @Test
    void findsFalseTimeoutAndShrinksToPauseFault() {
        Counterexample counterexample = SeedSearch.findCounterexample(
                        new HeartbeatScenario(false), LongStream.range(0, 500))
                .orElseThrow();

        assertThat(counterexample.violation().getInvariant()).isEqualTo(HeartbeatScenario.NO_FALSE_TIMEOUT);
        assertThat(counterexample.generatedFaultCount()).isGreaterThan(1);
        assertThat(counterexample.faults()).singleElement().asString().contains("master paused for");
        assertThat(counterexample.trace())
                .filteredOn(event -> event.kind() == Trace.Kind.FAULT)
                .hasSize(1);
        assertThat(counterexample.divergence()).isEmpty();
    }

    @Test
    void producesSameTraceForSingleSeedAndParallelSearch() {
        Scenario scenario = new HeartbeatScenario(false);
        Counterexample first = SeedSearch.findCounterexample(scenario, LongStream.range(0, 500))
                .orElseThrow();
        for (LongStream seeds :
                List.of(LongStream.of(first.seed()), LongStream.range(0, 500).parallel())) {
            assertThat(SeedSearch.findCounterexample(scenario, seeds)
                            .orElseThrow()
                            .trace())
                    .isEqualTo(first.trace());
        }
    }

    @Test
    void producesSameTraceBytesOnEveryMachineAndJdk() throws Exception {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        Set<Fault.Kind> kinds = EnumSet.noneOf(Fault.Kind.class);
        for (long seed = 0; seed < 30; seed++) {
            Simulation sim = Simulation.createTraced(seed);
            new HeartbeatScenario(true).run(sim);
            StringBuilder text = new StringBuilder();
            TraceWriter.writeTrace(sim.getTraceLog().orElseThrow().getEvents(), text);
            digest.update(text.toString().getBytes(UTF_8));
            sim.getShrinkableFaults().forEach(fault -> kinds.add(fault.kind()));
        }

        assertThat(kinds).isEqualTo(Fault.ALL_KINDS);
        assertThat(HexFormat.of().formatHex(digest.digest()))
                .as("After an intentional simulator change, also verify every seed that a lesson quotes")
                .isEqualTo("32b9c5e9ad3137ed778656d6ae7ee5f515cd64bf487b57c12d25e92786e714b1");
    }

    @Test
    void runsIdenticallyWithAndWithoutTracing() {
        for (long seed = 0; seed < 30; seed++) {
            List<Simulation> runs = List.of(Simulation.createTraced(seed), Simulation.createUntraced(seed));
            runs.forEach(new HeartbeatScenario(true)::run);
            assertThat(runs.get(0).getStepCount()).isEqualTo(runs.get(1).getStepCount());
            assertThat(runs.get(0).getLastArrivalTime("worker-1", "master"))
                    .isEqualTo(runs.get(1).getLastArrivalTime("worker-1", "master"));
        }
    }

    @Test
    void tracesOnlyFailingSeed() {
        List<Long> tracedSeeds = new ArrayList<>();
        SeedSearch.findCounterexample(
                sim -> {
                    sim.getTraceLog().ifPresent(log -> tracedSeeds.add(sim.getSeed()));
                    assertThat(sim.getSeed()).isLessThan(7);
                },
                LongStream.range(0, 20));
        assertThat(tracedSeeds).containsOnly(7L);
    }

    @Test
    void shrinksWhilePreservingInjectedFaultsAndViolatedInvariant() {
        Fault requiredFault = Fault.ofSlowdown("a", 2);
        Scenario scenario = sim -> {
            sim.addNode("a", host -> {});
            sim.injectFault(Fault.ofCrash("a"));
            List<Fault> retained =
                    sim.injectShrinkableFaults(List.of(Fault.ofPause("a"), requiredFault, Fault.ofSlowdown("a", 3)));
            sim.reportViolation(
                    retained.contains(requiredFault) ? INVARIANT : HeartbeatScenario.NO_FALSE_TIMEOUT, "it fails");
        };
        Counterexample counterexample = findCounterexampleForOneSeed(scenario);

        assertThat(counterexample.faults()).containsExactly(requiredFault);
        assertThat(counterexample.trace())
                .flatMap(event -> event.findDetail(TraceKeys.FAULT).stream().toList())
                .containsExactly("CRASH", "SLOW");
    }

    @Test
    void findMinimalSubsetAvoidsLocalMinimum() {
        assertThat(Shrinker.findMinimalSubset(6, retained -> retained.size() == 6 || retained.equals(List.of(1, 4))))
                .containsExactly(1, 4);
        assertThat(Shrinker.findMinimalSubset(200, retained -> retained.containsAll(List.of(3, 77, 199))))
                .containsExactly(3, 77, 199);
        assertThat(Shrinker.findMinimalSubset(5, retained -> true)).isEmpty();
        assertThat(Shrinker.findMinimalSubset(0, retained -> true)).isEmpty();
    }

    @Test
    void reportsFirstDivergenceBetweenRuns() {
        AtomicInteger runs = new AtomicInteger();
        Counterexample counterexample = findCounterexampleForOneSeed(sim -> {
            sim.addNode(
                    "a",
                    host -> host.scheduler()
                            .schedule(
                                    ofSeconds(1),
                                    () -> host.trace()
                                            .recordEvent(Trace.Kind.NOTE, "a", "picks " + runs.incrementAndGet())));
            sim.runFor(ofSeconds(2));
            sim.reportViolation(INVARIANT, "it fails");
        });
        assertThat(counterexample.divergence())
                .contains(new Counterexample.Divergence("  1.000s  a picks 2", "  1.000s  a picks 3"));
    }

    @Test
    void reportsNonReproducibleViolation() {
        AtomicInteger runs = new AtomicInteger();
        Counterexample counterexample = findCounterexampleForOneSeed(sim -> {
            if (runs.incrementAndGet() == 1) {
                sim.reportViolation(INVARIANT, "it fails once");
            }
        });
        assertThat(counterexample.violation().getInvariant()).isEqualTo(INVARIANT);
        assertThat(counterexample.divergence())
                .contains(new Counterexample.Divergence("  0.000s  it fails once", "no invariant is violated"));
    }

    private static Counterexample findCounterexampleForOneSeed(Scenario scenario) {
        return SeedSearch.findCounterexample(scenario, LongStream.of(1)).orElseThrow();
    }
}
