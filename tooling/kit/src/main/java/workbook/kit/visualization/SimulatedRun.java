package workbook.kit.visualization;

import java.util.function.Consumer;
import workbook.kit.sim.Simulation;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.TraceEvent;

/** A run whose steps are those of a {@link Simulation}. Not thread-safe. */
public abstract class SimulatedRun implements VisualizationRun {
    protected final Simulation sim;

    protected SimulatedRun(long seed, Consumer<TraceEvent> listener) {
        this.sim = Simulation.createWithListener(seed, listener);
    }

    @Override
    public final MonotonicTime now() {
        return sim.now();
    }

    @Override
    public final boolean runStep(MonotonicTime deadline) {
        long before = sim.getStepCount();
        return sim.runUntil(() -> sim.getStepCount() > before, deadline.durationSince(sim.now()));
    }

    @Override
    public final boolean isReplayable() {
        return true;
    }
}
