package workbook.testkit;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Makes each invocation of a callback in turn call back into the code under test. Thread-safe. */
public final class Reentrancy {
    private static final int MAX_INVOCATIONS = 50;

    private final int reentrantInvocation;
    private int invocationCount;
    private boolean inReentrantCall;
    private volatile @Nullable Throwable reentrantFailure;

    private Reentrancy(int reentrantInvocation) {
        this.reentrantInvocation = reentrantInvocation;
    }

    /**
     * Runs {@code scenario} once for each of the first 50 invocations of its callback. A reentrant call that throws
     * fails the test, even if the code under test would have caught the exception.
     *
     * @param callName the reentrant call as a student would write it, such as {@code "stop()"}
     */
    public static void checkEachCallback(String callName, ThrowingConsumer<Reentrancy> scenario) {
        for (int number = 1; number <= MAX_INVOCATIONS; number++) {
            Reentrancy run = new Reentrancy(number);
            FailureContext.runCase(
                    () -> "When invocation " + run.reentrantInvocation + " of the callback calls " + callName + ":",
                    () -> run.runScenario(scenario));
            if (run.getInvocationCount() <= number) {
                return;
            }
        }
    }

    /** Called by the test's callback. Runs {@code reentrantCall} in exactly one invocation of each run. */
    public void onCallback(Executable reentrantCall) {
        if (!beginReentrantCall()) {
            return;
        }
        try {
            reentrantCall.execute();
        } catch (Throwable failure) {
            reentrantFailure = failure;
        } finally {
            endReentrantCall();
        }
    }

    /** Returns whether the reentrant call has started in this run. */
    public boolean hasReentered() {
        return getInvocationCount() >= reentrantInvocation;
    }

    private void runScenario(ThrowingConsumer<Reentrancy> scenario) throws Throwable {
        Throwable scenarioFailure = null;
        try {
            scenario.accept(this);
        } catch (Throwable failure) {
            scenarioFailure = failure;
        }
        Throwable firstFailure = reentrantFailure == null ? scenarioFailure : reentrantFailure;
        if (firstFailure != null) {
            throw firstFailure;
        }
        if (getInvocationCount() == 0) {
            throw new AssertionError("Expected your code to invoke the callback, but it never did.");
        }
    }

    private synchronized boolean beginReentrantCall() {
        if (inReentrantCall) {
            return false;
        }
        invocationCount++;
        inReentrantCall = invocationCount == reentrantInvocation;
        return inReentrantCall;
    }

    private synchronized void endReentrantCall() {
        inReentrantCall = false;
    }

    private synchronized int getInvocationCount() {
        return invocationCount;
    }
}
