package workbook.machines.table;

/** Listener for every completed transition, including ignored events and transitions to the same state. */
@FunctionalInterface
public interface TransitionListener<S, T> {
    /** Called after the machine has entered state {@code to}. */
    void onTransition(S from, T on, S to);
}
