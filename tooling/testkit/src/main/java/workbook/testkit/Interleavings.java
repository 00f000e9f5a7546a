package workbook.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jetbrains.kotlinx.lincheck.strategy.ManagedLivelockFailure;
import org.jetbrains.kotlinx.lincheck.strategy.TimeoutFailure;
import org.jetbrains.lincheck.Lincheck;
import org.jetbrains.lincheck.LincheckAssertionError;
import org.jetbrains.lincheck.LincheckSettings;
import org.jetbrains.lincheck.datastructures.CTestConfiguration;
import org.junit.jupiter.api.function.Executable;

/**
 * Runs a scenario repeatedly under Lincheck's model checker, which switches threads at different points in each run. A
 * race condition or a deadlock therefore fails deterministically.
 *
 * <p>Lincheck does not detect a lost wake-up on {@code LockSupport.park}. It also misses races on an object that
 * threads share only through lambdas, so store the object under test in a static volatile field. A scenario must join
 * every thread that it starts, and use {@link #assertTrue}, because Lincheck crashes on AssertJ's objects. Annotate the
 * test with {@link ModelChecked}.
 */
public final class Interleavings {
    private static final int MAX_LOOP_ITERATIONS = 10_000;
    private static final int MAX_RECURSION_DEPTH = 500;

    record Scenario(String invariant, Executable body) {}

    private record Violation(String invariant, LincheckAssertionError error) {}

    private Interleavings() {}

    /**
     * Explores up to {@code maxInterleavings}, and fails with {@code invariant} and the interleaving that violates it.
     */
    public static void checkInvariant(String invariant, int maxInterleavings, Executable scenario) {
        checkScenarios(List.of(new Scenario(invariant, scenario)), maxInterleavings);
    }

    /** Explores up to {@code maxInterleavings} of each scenario, and fails at the first violation. */
    static void checkScenarios(List<Scenario> scenarios, int maxInterleavings) {
        List<Violation> violations = new ArrayList<>();
        InterleavingAgent.runInstrumented(() -> {
            for (Scenario scenario : scenarios) {
                Optional<LincheckAssertionError> error = findError(maxInterleavings, scenario.body());
                if (error.isPresent()) {
                    violations.add(new Violation(scenario.invariant(), error.get()));
                    return;
                }
            }
        });
        violations.forEach(violation -> throwFailure(violation.invariant(), violation.error()));
    }

    private static Optional<LincheckAssertionError> findError(int maxInterleavings, Executable scenario) {
        LincheckSettings defaults = LincheckSettings.Companion.getDEFAULT();
        Optional<LincheckAssertionError> error = findError(maxInterleavings, defaults, scenario);
        if (error.filter(Interleavings::exceedsBound).isPresent()) {
            // The default bounds (50 iterations, depth 20) give a short trace, but finite code can exceed them too.
            LincheckSettings largeBounds = new LincheckSettings(
                    defaults.getAnalyzeStdLib(),
                    defaults.getLoopIterationsBeforeThreadSwitch(),
                    // Lincheck also counts the last test of the condition, and its bound is exclusive.
                    MAX_LOOP_ITERATIONS + 2,
                    MAX_RECURSION_DEPTH);
            Optional<LincheckAssertionError> secondError = findError(maxInterleavings, largeBounds, scenario);
            if (secondError.filter(Interleavings::exceedsBound).isEmpty()) {
                error = secondError;
            }
        }
        return error;
    }

    /** Starts a check of every pair of operations. {@code factory} creates the object for each interleaving. */
    public static <T> InterleavingPairs<T> forEachPair(Supplier<T> factory) {
        return new InterleavingPairs<>(factory);
    }

    /** Calls Lincheck's internal entry point, because the public one takes no {@code settings}. */
    private static Optional<LincheckAssertionError> findError(
            int maxInterleavings, LincheckSettings settings, Executable scenario) {
        try {
            Lincheck.runConcurrentTestInternal$lincheck(maxInterleavings, settings, () -> runScenario(scenario));
            return Optional.empty();
        } catch (LincheckAssertionError error) {
            return Optional.of(error);
        }
    }

    private static boolean exceedsBound(LincheckAssertionError error) {
        return error.getFailure$lincheck() instanceof ManagedLivelockFailure;
    }

    private static void throwFailure(String invariant, LincheckAssertionError error) {
        String report = String.valueOf(error.getMessage());
        if (report.contains("caught a bug in Lincheck")) {
            throw new IllegalStateException("Lincheck could not run this scenario. Does it call AssertJ?", error);
        }
        if (error.getFailure$lincheck() instanceof TimeoutFailure) {
            RunningTest.reportTimeout(Duration.ofMillis(CTestConfiguration.DEFAULT_TIMEOUT_MS));
        }
        String bounds = exceedsBound(error)
                ? "A loop exceeded " + MAX_LOOP_ITERATIONS + " iterations, or a recursion exceeded "
                        + MAX_RECURSION_DEPTH + " calls.\n"
                : "";
        throw new AssertionError(invariant + "\n" + bounds + InterleavingReport.formatReport(report), error);
    }

    /** For use in a scenario: fails the current interleaving with {@code message} unless {@code condition} is true. */
    public static void assertTrue(boolean condition, String message) {
        if (!condition) {
            throw new AssertionError(message);
        }
    }

    /** For use in a scenario: runs each of {@code tasks} on its own thread, and joins all threads. */
    public static void runInParallel(Executable... tasks) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        Throwable[] failures = new Throwable[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            int index = i;
            threads.add(new Thread(() -> {
                try {
                    tasks[index].execute();
                } catch (Exception | AssertionError failure) {
                    failures[index] = failure;
                } catch (Throwable other) {
                    throw toUnchecked(other);
                }
            }));
        }
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        for (Throwable failure : failures) {
            if (failure != null) {
                throw toUnchecked(failure);
            }
        }
    }

    private static void runScenario(Executable scenario) {
        try {
            scenario.execute();
        } catch (Throwable failure) {
            throw toUnchecked(failure);
        }
    }

    /** Rethrows an {@code Error} unwrapped, because Lincheck throws one to abort a blocked thread. */
    private static RuntimeException toUnchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
    }
}
