package workbook.machines.table;

/** The hook of a multiple arc. It returns one of the transition's declared target states, and must not block. */
@FunctionalInterface
public interface MultipleArcTransition<O, E, S> {
    S transition(O operand, E event);
}
