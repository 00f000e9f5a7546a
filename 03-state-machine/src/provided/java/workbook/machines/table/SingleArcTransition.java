package workbook.machines.table;

/** The hook of a single arc. {@code operand} is the object that owns the state machine. It must not block. */
@FunctionalInterface
public interface SingleArcTransition<O, E> {
    void transition(O operand, E event);
}
