package workbook.kit.sim;

/**
 * A simulation test: adds nodes and invariants, injects faults and checks recovery. It runs many times, possibly
 * concurrently, so each call must create all of its state.
 */
@FunctionalInterface
public interface Scenario {
    void run(Simulation sim);
}
