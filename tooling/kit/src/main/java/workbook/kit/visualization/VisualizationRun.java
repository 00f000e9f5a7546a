package workbook.kit.visualization;

import java.util.List;
import workbook.kit.time.MonotonicTime;

/** One run of a {@link Visualization}. It advances only in {@link #runStep}. Not thread-safe. */
public interface VisualizationRun extends AutoCloseable {
    MonotonicTime now();

    /**
     * Runs the next step and returns true if one is due by {@code deadline}. Otherwise advances the clock to
     * {@code deadline}, but not beyond real time in a real-time run. {@code deadline} must not be before {@link #now}.
     */
    boolean runStep(MonotonicTime deadline);

    /** Returns whether the same parameters, steps and activations reproduce the trace, which rewinding requires. */
    boolean isReplayable();

    /** Returns whether the run produces no more relevant events unless a control is activated. */
    default boolean isFinished() {
        return false;
    }

    default List<Control> getControls() {
        return List.of();
    }

    /** Terminates the run's threads and processes. */
    @Override
    default void close() {}
}
