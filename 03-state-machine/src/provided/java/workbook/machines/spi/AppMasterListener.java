package workbook.machines.spi;

import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;

/** Listener for every transition of an app master's state machines. Called on the dispatcher thread. */
@FunctionalInterface
public interface AppMasterListener {
    AppMasterListener NO_OP = (id, from, on, to) -> {};

    /** {@code id} is a {@code JobId}, a {@code TaskId} or an {@code AttemptId}. */
    void onTransition(Object id, Enum<?> from, Enum<?> on, Enum<?> to);

    /** Returns a listener that records each state change in {@code trace}. */
    static AppMasterListener ofTrace(Trace trace) {
        return (id, from, on, to) -> {
            if (trace.isEnabled() && !from.equals(to)) {
                String[] details = {TraceKeys.FROM, from.name(), TraceKeys.MESSAGE, on.name(), TraceKeys.TO, to.name()};
                trace.recordEvent(Trace.Kind.TRANSITION, id.toString(), "goes to " + to + " on " + on, details);
            }
        };
    }
}
